#include "exploration/hf_ucrl_rfe.h"

#include <algorithm>
#include <cmath>

namespace unfog {
namespace {

constexpr double kLambda = 0.01;
constexpr int kPseudoRewardCount = 2;

// Small enough that an episode's total uncertainty is seldom clipped at 1.
double compute_beta(int horizon) { return 0.12 / horizon; }

double clamp_to_unit_interval(double value) { return std::clamp(value, 0.0, 1.0); }

}  // namespace

MomentRegression::MomentRegression(const GridTopology& topology, int horizon)
    : topology_(topology),
      first_moment_(topology, kLambda),
      second_moment_(topology, kLambda),
      horizon_(horizon) {
  first_moment_.refresh_estimates();
}

double MomentRegression::estimate_variance(const TabularTransition& transition,
                                           const SuccessorValues& f) const {
  const double mean = clamp_to_unit_interval(first_moment_.predict_mean(transition, f));
  return clamp_to_unit_interval(second_moment_.predict_mean(transition, f.cwiseAbs2())) -
         mean * mean;
}

void MomentRegression::learn_from_episode(std::span<const TabularTransition> episode,
                                          const Eigen::MatrixXd& values) {
  const auto get_next_values = [&](std::size_t step) {
    return topology_.get_successor_values(episode[step].state,
                                          values.col(static_cast<int>(step)).data());
  };
  const double beta = compute_beta(horizon_);
  std::vector<double> variance_bounds;  // From the regressions before this episode.
  for (std::size_t step = 0; step < episode.size(); ++step) {
    const TabularTransition& transition = episode[step];
    const SuccessorValues f = get_next_values(step);
    variance_bounds.push_back(
        estimate_variance(transition, f) +
        clamp_to_unit_interval(2 * beta * first_moment_.compute_width(transition, f)) +
        clamp_to_unit_interval(beta * second_moment_.compute_width(transition, f.cwiseAbs2())));
  }
  const double gamma_squared = 1 / std::sqrt(first_moment_.get_dimension());
  const auto add_weighted = [&](LinearMixtureModel& mixture, const TabularTransition& transition,
                                const SuccessorValues& f, double bound) {
    mixture.add_transition(
        transition, f,
        std::sqrt(std::max(
            {bound, 1.0 / horizon_, gamma_squared * mixture.compute_width(transition, f)})));
  };
  for (std::size_t step = 0; step < episode.size(); ++step) {
    add_weighted(first_moment_, episode[step], get_next_values(step), variance_bounds[step]);
    add_weighted(second_moment_, episode[step], get_next_values(step).cwiseAbs2(), 1);
  }
  first_moment_.refresh_estimates();
}

HfUcrlRfe::HfUcrlRfe(const GridTopology& topology, int horizon)
    : RewardFreeExplorer(topology, horizon),
      value_regression_(topology, horizon),
      uncertainty_regression_(topology, horizon) {}

TabularPolicy HfUcrlRfe::plan_episode(Random& random) {
  const TransitionModel model = get_mixture_model().get_transition_model();
  plan_candidate(model, random, best_);
  for (int attempt = 1; attempt < kPseudoRewardCount; ++attempt) {
    plan_candidate(model, random, candidate_);
    if (candidate_.policy.value > best_.policy.value) std::swap(best_, candidate_);
  }
  return best_.policy;
}

void HfUcrlRfe::plan_candidate(const TransitionModel& model, Random& random,
                               CandidatePlan& candidate) const {
  const int state_count = get_topology().get_state_count();
  const double beta = compute_beta(get_horizon());
  Eigen::VectorXd reward(state_count);
  for (double& value : reward) value = random.sample_uniform() < 0.5F ? 1.0 / get_horizon() : 0;
  candidate.policy = TabularPolicy(state_count, get_horizon());
  candidate.value.setZero(state_count, get_horizon());
  candidate.uncertainty.setZero(state_count, get_horizon());
  candidate.policy.value = run_backward_induction(
      get_topology(), get_horizon(), [&](int step, int state, const SuccessorValues& g) {
        const SuccessorValues w =
            get_topology().get_successor_values(state, candidate.value.col(step).data());
        const Eigen::Vector4d action_uncertainties =
            (beta *
             value_regression_.get_first_moment().get_state_estimate(state).compute_widths(w))
                .cwiseMin(1) +
            2 * beta *
                uncertainty_regression_.get_first_moment().get_state_estimate(state).compute_widths(
                    g) +
            model[state] * g;
        const double max_value =
            candidate.policy.set_greedy_actions(step, state, action_uncertainties.cwiseMin(1));
        if (step > 0) {
          candidate.value(state, step - 1) =
              reward[state] +
              candidate.policy.get_action_probabilities(step, state).dot(model[state] * w);
          candidate.uncertainty(state, step - 1) = max_value;
        }
        return max_value;
      });
}

void HfUcrlRfe::update_regression(std::span<const TabularTransition> episode) {
  value_regression_.learn_from_episode(episode, best_.value);
  uncertainty_regression_.learn_from_episode(episode, best_.uncertainty);
}

}  // namespace unfog
