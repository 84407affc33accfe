// GFA-RFE (Zhang, Zhang, Zhou and Gu 2024), following its released code. The reward is the standard
// deviation across ten critics. Each update trains one critic, and down-weights samples whose
// targets they disagree on.
//
// Departure: the actor maximizes the critic just trained, not their mean. See also
// intrinsic_reward.h.
#pragma once

#include <array>
#include <utility>

#include "exploration/batch_statistics.h"
#include "exploration/intrinsic_reward.h"
#include "exploration/reward_normalizer.h"

namespace unfog {

class GfaRfe final : public IntrinsicReward {
 public:
  explicit GfaRfe(const ObservationEncoder& encoder) : encoder_(encoder) {}

  // Each critic is trained in one update of ten, so its target update rate is lower.
  [[nodiscard]] Td3Config adapt_config(Td3Config config) const override {
    config.critic_count = kCriticCount;
    config.target_update_rate = 0.01F;
    return config;
  }

  const Batch& compute_reward(const TransitionBatch& /*transitions*/,
                              const EncodedTransitionBatch& encoded, Td3& td3) override {
    return compute_critic_stddev(td3, encoded.actions, encoded.observations);
  }

  void train_step(const TransitionBatch& transitions, Td3& td3,
                  EncodedTransitionBatch& encoded) override {
    encoded.encode_transitions(encoder_, transitions);
    compute_critic_stddev(td3, td3.compute_target_actions(encoded.next_observations),
                          encoded.next_observations);
    std::swap(mean_, targets_);
    std::swap(stddev_, weights_);
    normalizer_.normalize(compute_reward(transitions, encoded, td3), encoded.rewards);
    for (int q = 0; q < targets_.get_packet_count(); ++q) {
      targets_.packet_at(0, q) =
          td3.compute_td_target(encoded.rewards.packet_at(0, q), encoded.not_done.packet_at(0, q),
                                targets_.packet_at(0, q));
      const Float4 uncertainty = clamp(weights_.packet_at(0, q), 0.1F, 10);
      weights_.packet_at(0, q) = 1 / (uncertainty * uncertainty);
    }
    critic_index_ = (critic_index_ + 1) % kCriticCount;
    td3.update_critic(critic_index_, state_actions_, targets_, &weights_);
    td3.update_actor(critic_index_, encoded.observations);
  }

  void serialize(Serializer& serializer) override { serializer(critic_index_, normalizer_); }

 private:
  static constexpr int kCriticCount = 10;

  const Batch& compute_critic_stddev(Td3& td3, const Batch& actions, const Batch& observations) {
    concatenate_state_action(actions, observations, state_actions_);
    std::array<const Batch*, kCriticCount> values{};
    for (int i = 0; i < kCriticCount; ++i)
      values[i] = &td3.compute_target_values(i, state_actions_);
    compute_mean_and_stddev(values, mean_, stddev_);
    return stddev_;
  }

  const ObservationEncoder& encoder_;
  int critic_index_ = 0;
  RewardNormalizer normalizer_;
  Batch state_actions_, mean_, stddev_, targets_, weights_;
};

}  // namespace unfog
