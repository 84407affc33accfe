// Exploration by disagreement (Pathak, Gandhi and Gupta 2019). The reward is the variance across
// five forward models.
//
// Departure: the loss is squared error. See also intrinsic_reward.h.
#pragma once

#include "exploration/prediction_error_reward.h"

namespace unfog {

class Disagreement final : public ForwardModelReward {
 public:
  Disagreement(const ObservationEncoder& encoder, Random& random)
      : ForwardModelReward(encoder, 5, random) {}

  const Batch& compute_reward(const TransitionBatch& /*transitions*/,
                              const EncodedTransitionBatch& encoded, Td3& /*td3*/) override {
    compute_mean_and_stddev(predict(encoded.actions, encoded.observations), mean_, reward_);
    for (Float4& value : reward_.get_packets()) value *= value;
    return reward_;
  }

 private:
  Batch mean_, reward_;
};

}  // namespace unfog
