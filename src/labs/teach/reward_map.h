// Heat map of the learned reward over the first two state variables, with its uncertainty as fog.
#pragma once

#include "envs/environment.h"
#include "preferences/reward_model.h"

namespace unfog {

struct RewardMap {
  Scene scene;
  ScalarField fog;
};

// A cell's reward is averaged over the time and the other variables, at 8 states from the library.
RewardMap compute_reward_map(const Environment& environment, const RewardModel& model);

}  // namespace unfog
