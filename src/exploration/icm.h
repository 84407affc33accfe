// The intrinsic curiosity module (ICM; Pathak et al. 2017). The reward is log(1 + the forward
// model's error).
//
// Departures: the loss is squared error, and there is no inverse model, which does not affect the
// reward when observations are states. See also intrinsic_reward.h.
#pragma once

#include "exploration/prediction_error_reward.h"

namespace unfog {

class Icm final : public ForwardModelReward {
 public:
  Icm(const ObservationEncoder& encoder, Random& random) : ForwardModelReward(encoder, 1, random) {}

  const Batch& compute_reward(const TransitionBatch& transitions,
                              const EncodedTransitionBatch& encoded, Td3& /*td3*/) override {
    compute_distances(*predict(encoded.actions, encoded.observations)[0],
                      compute_deltas(transitions), reward_);
    for (Float4& value : reward_.get_packets()) value = log(1 + value);
    return reward_;
  }

 private:
  Batch reward_;
};

}  // namespace unfog
