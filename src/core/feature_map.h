#pragma once

#include <Eigen/Core>

#include "core/trajectory.h"
#include "math/batch.h"

namespace unfog {

// Maps states to per-step features, whose sums over a trajectory a reward weights linearly: a
// task's features, or the rewards of the members of an ensemble.
class FeatureMap {
 public:
  virtual ~FeatureMap() = default;

  [[nodiscard]] virtual int get_feature_count() const = 0;

  // Adds the features of `states`, the states after step `step`, to the first rows of `sums`.
  virtual void accumulate_features(int step, const Batch& states, Batch& sums) const = 0;

  // The features of `trajectory`, with one column per step.
  [[nodiscard]] Eigen::MatrixXf compute_step_features(const Trajectory& trajectory) const {
    const auto step_count = static_cast<int>(trajectory.states.cols()) - 1;
    const Eigen::MatrixXf trajectory_states = trajectory.states.cast<float>();
    Eigen::MatrixXf step_features(get_feature_count(), step_count);
    Batch state(static_cast<int>(trajectory_states.rows()), 1);
    Batch sums;
    for (int step = 0; step < step_count; ++step) {
      state.set_column(0, trajectory_states.col(step + 1));
      sums.reset(get_feature_count(), 1);
      accumulate_features(step, state, sums);
      for (int row = 0; row < sums.rows(); ++row) step_features(row, step) = sums(row, 0);
    }
    return step_features;
  }
};

}  // namespace unfog
