// Plan2Explore (Sekar et al. 2020). The actor-critic trains only on transitions that the forward
// models generate, so that it seeks expected future novelty. The reward is their standard
// deviation.
//
// Departures: the models predict states, not latents, and their mean is the world model; and TD3
// trains on single model transitions, in place of Dreamer's gradients through whole rollouts. See
// also intrinsic_reward.h.
#pragma once

#include <utility>

#include "exploration/prediction_error_reward.h"

namespace unfog {

class Plan2Explore final : public ForwardModelReward {
 public:
  Plan2Explore(const ObservationEncoder& encoder, Random& random)
      : ForwardModelReward(encoder, 5, random) {}

  const Batch& compute_reward(const TransitionBatch& /*transitions*/,
                              const EncodedTransitionBatch& encoded, Td3& /*td3*/) override {
    compute_mean_and_stddev(predict(encoded.actions, encoded.observations), mean_, reward_);
    return reward_;
  }

  // Each column is a rollout. They restart from real states in round-robin order.
  void train_step(const TransitionBatch& transitions, Td3& td3,
                  EncodedTransitionBatch& encoded) override {
    constexpr int kRolloutLength = 15;
    encoded.encode_transitions(get_encoder(), transitions);
    update_predictors(transitions, encoded);
    if (imagined_.next_states.columns() == 0) imagined_ = transitions;
    std::swap(imagined_.states, imagined_.next_states);
    restart_phase_ = (restart_phase_ + 1) % kRolloutLength;
    for (int column = 0; column < transitions.states.columns(); ++column) {
      if (column % kRolloutLength == restart_phase_ || imagined_.not_done(0, column) == 0)
        imagined_.states.set_column(column, transitions.states.get_column(column));
    }
    get_encoder().encode_observations(imagined_.states, encoded.observations);
    encoded.actions = imagined_.actions = td3.compute_actions(encoded.observations, 0.5F);
    write_normalized_rewards(imagined_, td3, encoded);
    advance_rollouts();
    get_encoder().encode_observations(imagined_.next_states, encoded.next_observations);
    encoded.not_done = imagined_.not_done;
    td3.train_step(encoded);
  }

  void serialize(Serializer& serializer) override {
    ForwardModelReward::serialize(serializer);
    serializer(imagined_, restart_phase_);
  }

 private:
  // Clamps each variable to its range.
  void advance_rollouts() {
    for (int q = 0; q < mean_.get_packet_count(); ++q) {
      imagined_.not_done.packet_at(0, q) = splat(1);
      for (int row = 0; row < mean_.rows(); ++row) {
        const Float4 next_state = imagined_.states.packet_at(row, q) +
                                  get_encoder().half_range[row] * mean_.packet_at(row, q);
        imagined_.next_states.packet_at(row, q) = get_encoder().clamp_variable(row, next_state, 1);
      }
    }
  }

  TransitionBatch imagined_;
  int restart_phase_ = 0;
  Batch mean_, reward_;
};

}  // namespace unfog
