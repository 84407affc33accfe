// Reward-free exploration of a continuous environment: TD3 with a replay buffer and an intrinsic
// reward.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "exploration/intrinsic_reward.h"

namespace unfog {

struct ExplorationAgentConfig {
  Td3Config td3{.discount = 0.95F,
                .learning_rate = 2e-3F,
                .target_update_rate = 0.05F,
                .preactivation_penalty = 0.02F,
                .min_target = 0};
  int batch_size = 64;
  float action_noise_stddev = 0.8F;  // Before clamping.
};

class ExplorationAgent {
 public:
  // `method` is one of `get_intrinsic_reward_names()`, or "random".
  ExplorationAgent(const ObservationEncoder& encoder, const std::string& method, std::uint64_t seed,
                   const ExplorationAgentConfig& config = {});

  // Samples uniformly until the first training update.
  Eigen::VectorXf select_action(const Eigen::VectorXf& state);
  void train(int update_count);

  ReplayBuffer& get_replay_buffer() { return replay_buffer_; }
  [[nodiscard]] const ReplayBuffer& get_replay_buffer() const { return replay_buffer_; }

  // Excludes the replay buffer.
  void serialize(Serializer& serializer);

 private:
  const ObservationEncoder& encoder_;
  ExplorationAgentConfig config_;
  Random random_;
  ReplayBuffer replay_buffer_;
  std::unique_ptr<IntrinsicReward> intrinsic_reward_;
  Td3 td3_;
  bool is_trained_ = false;
  TransitionBatch transitions_;
  EncodedTransitionBatch encoded_;
  Batch observations_;
};

}  // namespace unfog
