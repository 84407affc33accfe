// Offline TD3 on reward-relabelled data, as in ExORL (Yarats et al. 2022).
//
// Departures: part of each batch is sampled from the transitions with outlying rewards, since a
// goal may be 0.1% of the data; and TD targets are clamped to the range of possible returns.
#pragma once

#include <functional>
#include <vector>

#include "core/observation_encoder.h"
#include "rl/replay_buffer.h"
#include "rl/td3.h"

namespace unfog {

// Writes each transition's reward to row 0 of `rewards_and_dones`, and to row 1 a 1 if it is
// terminal.
using RewardFunction =
    std::function<void(const TransitionBatch& transitions, Batch& rewards_and_dones)>;

class OfflineTd3 {
 public:
  // Trains on the transitions that are in `replay_buffer` at construction.
  OfflineTd3(const ObservationEncoder& encoder, const ReplayBuffer& replay_buffer,
             const RewardFunction& reward_function, Random random);

  void train_chunk();  // A bounded number of updates.
  [[nodiscard]] float get_progress() const;
  Eigen::VectorXf select_action(const Eigen::VectorXf& state);

 private:
  const ObservationEncoder& encoder_;
  const ReplayBuffer& replay_buffer_;
  Random random_;
  Eigen::Matrix2Xf rewards_and_dones_;
  std::vector<int> outlier_indices_;
  Td3 td3_;
  int update_count_ = 0;
  TransitionBatch transitions_;
  EncodedTransitionBatch encoded_;
};

}  // namespace unfog
