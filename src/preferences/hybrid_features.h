// The feature map of the hybrid reward: the task's features, its events, and ramps between the
// knots of each attribute. The ramps are averaged over each of three phases of the episode, so a
// linear reward on them is any piecewise linear function of each attribute in each phase.
#pragma once

#include <array>

#include "core/preference_task.h"

namespace unfog {

// The first 40% of the steps, the next 50%, and the last 10%.
inline constexpr int kPhaseCount = 3;

class HybridFeatures final : public FeatureMap {
 public:
  explicit HybridFeatures(const PreferenceTask& task);

  [[nodiscard]] const PreferenceTask& get_task() const { return task_; }
  [[nodiscard]] int get_feature_count() const override { return ramp_offsets_.back(); }
  void accumulate_features(int step, const Batch& states, Batch& sums) const override;
  [[nodiscard]] Eigen::VectorXf compute_sums(const Trajectory& trajectory) const;

  // The task's features and its events, which come first.
  [[nodiscard]] int get_named_count() const { return ramp_offsets_.front(); }

  // The ramps of an attribute are contiguous: those of phase 0, then of phase 1, and so on.
  [[nodiscard]] int get_ramp_offset(int attribute) const { return ramp_offsets_[attribute]; }
  [[nodiscard]] int get_ramp_count(int attribute) const {
    return static_cast<int>(task_.attributes[attribute].knots.size()) - 1;
  }

  [[nodiscard]] int get_phase_end(int phase) const { return phase_bounds_[phase + 1]; }
  [[nodiscard]] int get_phase_length(int phase) const {
    return phase_bounds_[phase + 1] - phase_bounds_[phase];
  }

 private:
  const PreferenceTask& task_;
  std::array<int, kPhaseCount + 1> phase_bounds_;
  std::vector<int> ramp_offsets_;  // for each attribute, then the feature count
  mutable Batch values_;
};

}  // namespace unfog
