// UCRL-RFE (Zhang, Zhou and Gu 2021), and two baselines that share its regression.
//
// The exploration reward is the largest confidence width over all functions of the next state. The
// maximizer, the pseudo value, is also the regression target.
//
// Departures: λ = β = 1, since the theorem's β would clip every value; values are clipped at the
// remaining steps; and the planning phase uses no bonus, in the model of `get_transition_model`.
#pragma once

#include "exploration/reward_free_explorer.h"

namespace unfog {

// A uniformly random policy, with UCRL-RFE's regression.
class RandomExplorer : public RewardFreeExplorer {
 public:
  RandomExplorer(const GridTopology& topology, int horizon)
      : RewardFreeExplorer(topology, horizon),
        mixture_(topology, 1),
        max_widths_(kDirectionCount, topology.get_state_count()),
        corners_(kDirectionCount, topology.get_state_count()) {
    refresh_widths();
  }

  TabularPolicy plan_episode(Random& /*random*/) override {
    return {get_topology().get_state_count(), get_horizon()};
  }
  [[nodiscard]] const LinearMixtureModel& get_mixture_model() const final { return mixture_; }

 protected:
  // The maximum over pseudo values in [0, 1].
  [[nodiscard]] const Eigen::Matrix4Xd& get_max_widths() const { return max_widths_; }

 private:
  static SuccessorValues make_corner(int bits) {
    return SuccessorValues::NullaryExpr(
        [&](Eigen::Index direction) { return bits >> direction & 1; });
  }

  void update_regression(std::span<const TabularTransition> episode) final {
    int remaining_steps = get_horizon();
    for (const TabularTransition& transition : episode)
      mixture_.add_transition(
          transition,
          --remaining_steps * make_corner(corners_(transition.action, transition.state)));
    refresh_widths();
  }

  // A width is convex in the function, so its maximum is at a corner of the unit cube.
  void refresh_widths() {
    for (const int state : mixture_.refresh_estimates()) {
      const auto& successors = get_topology().successors[state];
      int blocked_mask = 0;  // These directions have the same successor, so the same value.
      for (int direction = 0; direction < kDirectionCount; ++direction)
        blocked_mask |= static_cast<int>(successors[direction] == state) << direction;
      max_widths_.col(state).setConstant(-1);
      for (int bits = 1; bits < 1 << kDirectionCount; ++bits) {
        if ((bits & blocked_mask) != 0 && (bits & blocked_mask) != blocked_mask) continue;
        const Eigen::Vector4d widths =
            mixture_.get_state_estimate(state).compute_widths(make_corner(bits));
        for (int action = 0; action < kDirectionCount; ++action) {
          if (widths[action] <= max_widths_(action, state)) continue;
          max_widths_(action, state) = widths[action];
          corners_(action, state) = bits;
        }
      }
    }
  }

  LinearMixtureModel mixture_;
  Eigen::Matrix4Xd max_widths_;
  Eigen::Matrix4Xi corners_;
};

class UcrlRfe final : public RandomExplorer {
 public:
  using RandomExplorer::RandomExplorer;

  TabularPolicy plan_episode(Random& /*random*/) override {
    const double steps = get_horizon();
    return compute_greedy_policy(
        get_topology(), get_horizon(),
        [&](int step, int state, const SuccessorValues& next_values) -> Eigen::Vector4d {
          const LinearMixtureModel::StateEstimate& estimate =
              get_mixture_model().get_state_estimate(state);
          const Eigen::Vector4d reward =
              (2 * (steps - step - 1) / steps * get_max_widths().col(state)).cwiseMin(1);
          return (reward + estimate.predict_means(next_values) +
                  estimate.compute_widths(next_values))
              .cwiseMax(0)
              .cwiseMin(steps - step);
        });
  }
};

// A baseline that is not from the paper: optimism with the bonus 1 / √n and zero reward.
class CountBonusExplorer final : public RandomExplorer {
 public:
  using RandomExplorer::RandomExplorer;

  TabularPolicy plan_episode(Random& /*random*/) override {
    const Eigen::VectorXd zero_reward = Eigen::VectorXd::Zero(get_topology().get_state_count());
    return FiniteHorizonMdp{get_topology(), get_count_model().get_transition_model(), zero_reward,
                            get_horizon()}
        .solve_with_bonus(get_count_model().compute_widths());
  }
};

}  // namespace unfog
