#include "preferences/imitation.h"

#include <cmath>

#include "nn/adam.h"
#include "preferences/laplace_posterior.h"

namespace unfog {
namespace {

double compute_log_sum_exp(const Eigen::Vector4d& values) {
  const double max_value = values.maxCoeff();
  double total = 0;
  for (const double value : values) total += std::exp(value - max_value);
  return max_value + std::log(total);
}

}  // namespace

Eigen::Vector4d compute_softmax(const Eigen::Vector4d& logits) {
  const double log_normalizer = compute_log_sum_exp(logits);
  return logits.unaryExpr([&](double logit) { return std::exp(logit - log_normalizer); });
}

Logits fit_behaviour_cloning(std::span<const TabularTrajectory> demonstrations, int state_count) {
  Logits counts = Logits::Constant(kDirectionCount, state_count, 0.05);
  for (const TabularTrajectory& trajectory : demonstrations) {
    for (const TabularTransition& transition : trajectory)
      ++counts(transition.action, transition.state);
  }
  return counts.unaryExpr([](double count) { return std::log(count); });
}

double accumulate_policy_gradient(const Logits& policy, const TabularTrajectory& trajectory,
                                  double weight, Logits& gradient) {
  double total = 0;
  for (const TabularTransition& transition : trajectory) {
    const Eigen::Vector4d probabilities = compute_softmax(policy.col(transition.state));
    total += std::log(probabilities[transition.action]);
    gradient.col(transition.state) +=
        weight * (Eigen::Vector4d::Unit(transition.action) - probabilities);
  }
  return total;
}

double run_dpo_step(const Logits& reference, std::span<const TrajectoryPreference> preferences,
                    double beta, double learning_rate, Logits& policy) {
  Logits gradient = Logits::Zero(kDirectionCount, policy.cols());
  const auto log_ratio = [&](const TabularTrajectory& trajectory) {
    return accumulate_policy_gradient(policy, trajectory, 0, gradient) -
           accumulate_policy_gradient(reference, trajectory, 0, gradient);
  };
  const auto count = static_cast<double>(preferences.size());
  double loss = 0;
  for (const TrajectoryPreference& pair : preferences) {
    const TabularTrajectory& preferred = pair.clips[static_cast<int>(pair.choice)];
    const TabularTrajectory& rejected = pair.clips[1 - static_cast<int>(pair.choice)];
    const double odds = std::exp(-beta * (log_ratio(preferred) - log_ratio(rejected)));
    loss += std::log1p(odds) / count;
    const double weight = learning_rate * beta / (1 + 1 / odds) / count;
    accumulate_policy_gradient(policy, preferred, weight, gradient);
    accumulate_policy_gradient(policy, rejected, -weight, gradient);
  }
  policy += gradient;
  return loss;
}

SoftValueIteration::SoftValueIteration(const FiniteHorizonMdp& mdp)
    : probabilities(mdp.horizon, Logits::Zero(kDirectionCount, mdp.topology.get_state_count())),
      visits(Eigen::VectorXd::Zero(mdp.topology.get_state_count())) {
  const GridTopology& topology = mdp.topology;
  value = run_backward_induction(
      topology, mdp.horizon, [&](int step, int state, const SuccessorValues& successor_values) {
        const Eigen::Vector4d values =
            (mdp.model[state] * successor_values).array() + mdp.reward[state];
        probabilities[step].col(state) = compute_softmax(values);
        return compute_log_sum_exp(values);
      });
  Eigen::VectorXd occupancy = Eigen::VectorXd::Unit(topology.get_state_count(), 0);
  for (int step = 0; step < mdp.horizon; ++step) {
    visits += occupancy;
    Eigen::VectorXd next_occupancy = Eigen::VectorXd::Zero(occupancy.size());
    for (int state = 0; state < topology.get_reachable_count(step); ++state) {
      const SuccessorValues flow =
          occupancy[state] * (mdp.model[state].transpose() * probabilities[step].col(state));
      for (int direction = 0; direction <= kDirectionCount; ++direction)
        next_occupancy[topology.get_successor(state, direction)] += flow[direction];
    }
    occupancy = next_occupancy;
  }
}

Eigen::VectorXd count_visits(const TabularTrajectory& trajectory, int state_count) {
  Eigen::VectorXd visits = Eigen::VectorXd::Zero(state_count);
  for (const TabularTransition& transition : trajectory) ++visits[transition.state];
  return visits;
}

Eigen::VectorXd fit_max_entropy_irl(const GridTopology& topology, const TransitionModel& model,
                                    const Eigen::MatrixXd& features,
                                    std::span<const TabularTrajectory> demonstrations) {
  constexpr int kStepCount = 200;
  Eigen::VectorXd target_visits = Eigen::VectorXd::Zero(topology.get_state_count());
  for (const TabularTrajectory& trajectory : demonstrations)
    target_visits += count_visits(trajectory, topology.get_state_count()) / demonstrations.size();
  std::vector<Batch> weights{Batch(static_cast<int>(features.rows()), 1)};
  Adam optimizer;
  for (int step = 0; step < kStepCount; ++step) {
    const Eigen::VectorXd reward =
        features.transpose().lazyProduct(weights[0].get_column(0).cast<double>());
    const Eigen::VectorXd excess_visits =
        SoftValueIteration({topology, model, reward, static_cast<int>(demonstrations[0].size())})
            .visits -
        target_visits;
    optimizer.step(weights,
                   {to_batch(Eigen::VectorXd(features.lazyProduct(excess_visits)).cast<float>())},
                   0.1F * (1 - static_cast<float>(step) / kStepCount));
  }
  return weights[0].get_column(0).cast<double>();
}

Eigen::VectorXd fit_preference_weights(const Eigen::MatrixXd& features,
                                       std::span<const TrajectoryPreference> preferences) {
  const auto state_count = static_cast<int>(features.cols());
  std::vector<Comparison> comparisons;
  comparisons.reserve(preferences.size());
  for (const TrajectoryPreference& pair : preferences) {
    const Eigen::VectorXd visit_difference =
        count_visits(pair.clips[0], state_count) - count_visits(pair.clips[1], state_count);
    comparisons.push_back(
        {Eigen::VectorXd(features.lazyProduct(visit_difference)).cast<float>(), pair.choice});
  }
  return LaplacePosterior(static_cast<int>(features.rows()), comparisons, {1, 0.05F}).get_mode();
}

}  // namespace unfog
