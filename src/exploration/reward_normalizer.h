// Divides intrinsic rewards by their running mean, so that their scale stays constant as they
// decay.
#pragma once

#include <algorithm>

#include "math/batch.h"

namespace unfog {

class RewardNormalizer {
 public:
  void normalize(const Batch& raw_rewards, Batch& rewards) {
    constexpr float kMeanReward = 0.1F;
    constexpr float kMaxRatio = 20;  // Relative to the running mean.
    Float4 total{};
    for (int q = 0; q < raw_rewards.get_packet_count(); ++q) total += raw_rewards.packet_at(0, q);
    step_size_ = std::max(0.01F, step_size_ / (1 + step_size_));
    mean_ += (mean_ == 0 ? 1 : step_size_) *
             (sum(total) / static_cast<float>(raw_rewards.columns()) - mean_);
    for (int q = 0; q < raw_rewards.get_packet_count(); ++q)
      rewards.packet_at(0, q) =
          min(splat(kMaxRatio), raw_rewards.packet_at(0, q) / (mean_ + 1e-12F)) * kMeanReward;
  }

 private:
  float mean_ = 0, step_size_ = 1;
};

}  // namespace unfog
