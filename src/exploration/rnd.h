// Random network distillation (RND; Burda et al. 2019). The reward is the squared error in
// predicting a fixed random network's output for the next state.
//
// Departures: 16 outputs, and inputs scaled by their range. See also intrinsic_reward.h.
#pragma once

#include "exploration/prediction_error_reward.h"

namespace unfog {

class Rnd final : public PredictionErrorReward {
 public:
  Rnd(const ObservationEncoder& encoder, Random& random)
      : PredictionErrorReward(encoder),
        target_(encoder.get_observation_dim(), kOutputSize, random),
        predictor_(encoder.get_observation_dim(), kOutputSize, random) {}

  const Batch& compute_reward(const TransitionBatch& /*transitions*/,
                              const EncodedTransitionBatch& encoded, Td3& /*td3*/) override {
    compute_distances(target_.predict(encoded.next_observations),
                      predictor_.predict(encoded.next_observations), reward_);
    for (Float4& value : reward_.get_packets()) value *= value;
    return reward_;
  }

  void serialize(Serializer& serializer) override {
    PredictionErrorReward::serialize(serializer);
    serializer(predictor_);
  }

 private:
  static constexpr int kOutputSize = 16;

  void update_predictors(const TransitionBatch& /*transitions*/,
                         const EncodedTransitionBatch& encoded) override {
    predictor_.train_step(encoded.next_observations, target_.predict(encoded.next_observations));
  }

  Predictor target_, predictor_;
  Batch reward_;
};

}  // namespace unfog
