#include "rl/offline_td3.h"

#include <algorithm>

#include "math/indices.h"
#include "math/top_k.h"

namespace unfog {
namespace {

constexpr int kBatchSize = 64;
constexpr int kOutliersPerBatch = 8;  // Transitions with outlying rewards.
constexpr int kUpdateCount = 6000;
constexpr float kOfflineDiscount = 0.95F;

// Subtracts the median from each reward, and at a terminal transition also for all the later steps.
// This preserves the optimal policy, and puts most values near 0, where the critics are
// initialized.
Eigen::Matrix2Xf relabel_transitions(const ReplayBuffer& replay_buffer,
                                     const RewardFunction& reward_function) {
  std::vector<int> indices = make_indices(replay_buffer.get_size());
  TransitionBatch transitions;
  replay_buffer.gather_batch(indices, transitions);
  Batch labels(2, replay_buffer.get_size());
  reward_function(transitions, labels);
  Eigen::Matrix2Xf rewards_and_dones = to_matrix(labels);
  const float median = rewards_and_dones(
      0, find_top_k(rewards_and_dones.row(0), replay_buffer.get_size() / 2 + 1).back());
  rewards_and_dones.row(0).array() -=
      median * (1 + kOfflineDiscount / (1 - kOfflineDiscount) * rewards_and_dones.row(1).array());
  const float max_magnitude = ((rewards_and_dones.row(0).array().abs()) *
                               (1 - kOfflineDiscount * rewards_and_dones.row(1).array()))
                                  .maxCoeff();
  rewards_and_dones.row(0) /= std::max(1e-9F, max_magnitude);
  return rewards_and_dones;
}

std::vector<int> find_reward_outliers(const Eigen::Matrix2Xf& rewards_and_dones) {
  const Eigen::ArrayXf deviations =
      (rewards_and_dones.row(0).array() - rewards_and_dones.row(0).mean()).abs();
  const float threshold = 2 * std::sqrt(deviations.square().mean());
  std::vector<int> indices;
  for (int i = 0; i < deviations.size(); ++i) {
    if (deviations[i] > threshold || rewards_and_dones(1, i) > 0) indices.push_back(i);
  }
  return indices;
}

Td3Config make_td3_config(const Eigen::Matrix2Xf& rewards_and_dones) {
  // The return of each transition if it is terminal, or else repeats forever.
  const Eigen::ArrayXf returns =
      rewards_and_dones.row(0).array() /
      (1 - kOfflineDiscount + kOfflineDiscount * rewards_and_dones.row(1).array());
  return {.discount = kOfflineDiscount,
          .learning_rate = 2e-3F,
          .target_update_rate = 0.05F,
          .min_target = std::min(0.F, returns.minCoeff()),
          .max_target = std::max(0.F, returns.maxCoeff())};
}

}  // namespace

OfflineTd3::OfflineTd3(const ObservationEncoder& encoder, const ReplayBuffer& replay_buffer,
                       const RewardFunction& reward_function, Random random)
    : encoder_(encoder),
      replay_buffer_(replay_buffer),
      random_(random),
      rewards_and_dones_(relabel_transitions(replay_buffer, reward_function)),
      outlier_indices_(find_reward_outliers(rewards_and_dones_)),
      td3_(encoder.get_observation_dim(), encoder.spec.get_action_dim(),
           make_td3_config(rewards_and_dones_), Random(random_.sample_index(1 << 30))) {}

float OfflineTd3::get_progress() const { return static_cast<float>(update_count_) / kUpdateCount; }

void OfflineTd3::train_chunk() {
  constexpr int kUpdatesPerChunk = 100;
  std::vector<int> indices(kBatchSize);
  for (const int end = update_count_ + kUpdatesPerChunk; update_count_ < end; ++update_count_) {
    for (int i = 0; i < kBatchSize; ++i) {
      indices[i] =
          i < kOutliersPerBatch && !outlier_indices_.empty()
              ? outlier_indices_[random_.sample_index(static_cast<int>(outlier_indices_.size()))]
              : random_.sample_index(static_cast<int>(rewards_and_dones_.cols()));
    }
    replay_buffer_.gather_batch(indices, transitions_);
    encoded_.encode_transitions(encoder_, transitions_);
    for (int i = 0; i < kBatchSize; ++i) {
      encoded_.rewards(0, i) = rewards_and_dones_(0, indices[i]);
      encoded_.not_done(0, i) *= 1 - rewards_and_dones_(1, indices[i]);
    }
    td3_.train_step(encoded_);
  }
}

Eigen::VectorXf OfflineTd3::select_action(const Eigen::VectorXf& state) {
  encoder_.encode_observations(to_batch(state), encoded_.observations);
  return td3_.compute_actions(encoded_.observations).get_column(0);
}

}  // namespace unfog
