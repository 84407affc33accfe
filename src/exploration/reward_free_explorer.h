// Reward-free exploration of a tabular MDP. An explorer plans an episode and observes its
// transitions, but no reward. Its model then supports planning for any reward.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/tabular_models.h"
#include "planning/value_iteration.h"

namespace unfog {

class RewardFreeExplorer {
 public:
  RewardFreeExplorer(const GridTopology& topology, int horizon)
      : topology_(topology), horizon_(horizon), count_model_(topology) {}
  virtual ~RewardFreeExplorer() = default;

  virtual TabularPolicy plan_episode(Random& random) = 0;

  // `episode` is the full episode run with the last policy from `plan_episode`.
  void learn_from_episode(std::span<const TabularTransition> episode) {
    for (const TabularTransition& transition : episode) count_model_.add_transition(transition);
    update_regression(episode);
  }

  // With zones, the normalized ridge estimate. Without, the empirical model, which is more
  // accurate.
  [[nodiscard]] TransitionModel get_transition_model() const {
    return topology_.zones.empty() ? count_model_.get_transition_model()
                                   : get_mixture_model().get_transition_model();
  }
  [[nodiscard]] const CountModel& get_count_model() const { return count_model_; }
  [[nodiscard]] virtual const LinearMixtureModel& get_mixture_model() const = 0;

 protected:
  virtual void update_regression(std::span<const TabularTransition> episode) = 0;
  [[nodiscard]] const GridTopology& get_topology() const { return topology_; }
  [[nodiscard]] int get_horizon() const { return horizon_; }

 private:
  const GridTopology& topology_;
  int horizon_;
  CountModel count_model_;
};

// `name` is "ucrl-rfe", "hf-ucrl-rfe", "counts" or "random".
std::unique_ptr<RewardFreeExplorer> make_reward_free_explorer(const std::string& name,
                                                              const GridTopology& topology,
                                                              int horizon);

}  // namespace unfog
