// Batched rollouts of control sequences in a dynamics model. A sequence may end with one extra
// value for each state variable, which offsets the initial state by that fraction of the task's
// initial state range.
#pragma once

#include <Eigen/Core>
#include <memory>
#include <optional>
#include <vector>

#include "core/preference_task.h"
#include "math/random.h"

namespace unfog {

// The state and episode step at which a rollout starts.
struct RolloutStart {
  Eigen::VectorXd state;
  int step = 0;
};

// Sums over a rollout's steps, with a column for each control sequence.
struct RolloutResults {
  Eigen::MatrixXf features;
  Eigen::RowVectorXf uncertainty;
};

// Control sequences from the task's initial state, with a model's predictions for them.
struct TrajectoryLibrary : RolloutResults {
  Eigen::MatrixXf controls;
  float max_uncertainty = 0;  // Trajectories above it are not shown.
  std::shared_ptr<const std::vector<std::vector<Batch>>> states;  // Indexed by chunk, then by step.

  // The states of trajectory `index` after each step.
  [[nodiscard]] Eigen::MatrixXf get_states(int index) const;

  // The same trajectories, with features from `feature_map`.
  [[nodiscard]] TrajectoryLibrary recompute_features(const FeatureMap& feature_map) const;
};

class RolloutEngine {
 public:
  RolloutEngine(const PreferenceTask& task, DynamicsModel& model)
      : RolloutEngine(task, model, task) {}
  RolloutEngine(const PreferenceTask& task, DynamicsModel& model, const FeatureMap& feature_map)
      : task_(task), model_(model), feature_map_(feature_map), initial_state_(task.initial_state) {}

  // A copy whose episodes start from `initial_state`. With `noise` it samples the model's next
  // states, with the same random numbers in every rollout. Otherwise it takes their mean.
  [[nodiscard]] RolloutEngine with_scenario(Eigen::VectorXd initial_state,
                                            std::optional<Random> noise = {}) const {
    RolloutEngine copy = *this;
    copy.initial_state_ = std::move(initial_state);
    copy.noise_ = noise;
    return copy;
  }

  [[nodiscard]] const PreferenceTask& get_task() const { return task_; }
  [[nodiscard]] RolloutStart get_start() const { return {initial_state_, 0}; }

  // Rolls out each column of `controls` from `start` to the end of the episode.
  [[nodiscard]] RolloutResults evaluate_controls(const RolloutStart& start,
                                                 const Eigen::MatrixXf& controls) const {
    return evaluate_controls(start, controls, nullptr);
  }

  // Rolls out one full episode and records every state.
  [[nodiscard]] Trajectory predict_trajectory(const Eigen::VectorXd& controls) const;

  [[nodiscard]] TrajectoryLibrary build_library(const Eigen::MatrixXf& controls) const;

 private:
  template <class Visitor>
  void run_rollouts(const RolloutStart& start, const Batch& controls, Visitor visit) const;
  RolloutResults evaluate_controls(const RolloutStart& start, const Eigen::MatrixXf& controls,
                                   std::vector<std::vector<Batch>>* recorded_states) const;

  const PreferenceTask& task_;
  DynamicsModel& model_;
  const FeatureMap& feature_map_;
  Eigen::VectorXd initial_state_;
  std::optional<Random> noise_;
};

// Samples sequences that vary in bias and noise level.
Eigen::MatrixXf sample_diverse_controls(const PreferenceTask& task, int count, Random& random);

// Samples every control uniformly from [-1, 1].
Eigen::MatrixXf sample_uniform_controls(const PreferenceTask& task, int count, Random& random);

}  // namespace unfog
