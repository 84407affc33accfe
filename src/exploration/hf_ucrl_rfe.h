// HF-UCRL-RFE++ (Zhang, Zhang and Gu 2023). It follows the policy that maximizes the cumulative
// uncertainty G about the value W of a pseudo reward, and weights each sample by a variance
// estimate from regressions on the moments of those values.
//
// Departures: the paper assumes an oracle that maximizes G jointly over policies, models and pseudo
// rewards. Here the model is the normalized estimate; the pseudo reward is the better of two random
// ones, each 1 / H in half the states; and the policy is greedy for G, by backward induction. It
// uses two moments in place of log₂(7KH), and a smaller β and λ than the theorem's.
#pragma once

#include <vector>

#include "exploration/reward_free_explorer.h"

namespace unfog {

// Regressions on a function with values in [0, 1], and on its square.
class MomentRegression {
 public:
  MomentRegression(const GridTopology& topology, int horizon);

  // The estimated variance of `f` at the next state.
  [[nodiscard]] double estimate_variance(const TabularTransition& transition,
                                         const SuccessorValues& f) const;

  // `values` has a column of next-step state values for each transition of `episode`.
  void learn_from_episode(std::span<const TabularTransition> episode,
                          const Eigen::MatrixXd& values);

  [[nodiscard]] const LinearMixtureModel& get_first_moment() const { return first_moment_; }

 private:
  const GridTopology& topology_;
  LinearMixtureModel first_moment_, second_moment_;
  int horizon_;
};

class HfUcrlRfe final : public RewardFreeExplorer {
 public:
  HfUcrlRfe(const GridTopology& topology, int horizon);

  TabularPolicy plan_episode(Random& random) override;
  [[nodiscard]] const LinearMixtureModel& get_mixture_model() const override {
    return value_regression_.get_first_moment();
  }

 private:
  struct CandidatePlan {
    TabularPolicy policy;
    Eigen::MatrixXd value,
        uncertainty;  // W and G, with a column of next-step values for each step.
  };

  void plan_candidate(const TransitionModel& model, Random& random, CandidatePlan& candidate) const;
  void update_regression(std::span<const TabularTransition> episode) override;

  MomentRegression value_regression_, uncertainty_regression_;
  CandidatePlan best_, candidate_;
};

}  // namespace unfog
