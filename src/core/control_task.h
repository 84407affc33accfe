// The part of a control task that is visible to a learner: reward, termination and planning
// horizon. It excludes the dynamics.
#pragma once

#include "core/dynamics_model.h"

namespace unfog {

struct ControlTaskConfig {
  int max_episode_steps = 0;   // the time limit
  int action_level_count = 0;  // of evenly spaced discrete actions; 0 if continuous
  int planning_horizon = 0;    // in actions
  int action_repeat = 0;       // steps per planned action
};

class ControlTask : public EnvironmentSpec, public ControlTaskConfig {
 public:
  ControlTask(EnvironmentSpec spec, ControlTaskConfig config)
      : EnvironmentSpec(std::move(spec)), ControlTaskConfig(config) {}
  virtual ~ControlTask() = default;

  // For each column, writes the planner's reward to row 0 of `rewards_and_dones`, and to row 1 a 1
  // if the step terminates the episode.
  virtual void compute_rewards(const Batch& states, const Batch& actions, const Batch& next_states,
                               Batch& rewards_and_dones) const = 0;

  // Maps `action` in [-1, 1] to a discrete level. The levels have bins of equal width.
  [[nodiscard]] float quantize_action(float action) const {
    if (action_level_count == 0) return action;
    const int level =
        std::min(action_level_count - 1,
                 static_cast<int>((action + 1) / 2 * static_cast<float>(action_level_count)));
    return 2 * static_cast<float>(level) / static_cast<float>(action_level_count - 1) - 1;
  }
};

}  // namespace unfog
