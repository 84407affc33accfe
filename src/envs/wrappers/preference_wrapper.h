// Replaces an environment's control task with a preference task that has no engineered features: a
// learner gets the encoded state, and only simulated teachers know the target behaviours' rewards.
#pragma once

#include <array>

#include "envs/environment.h"

namespace unfog {

struct TargetBehaviour {
  std::string name, description;
  Float4 (*reward)(const Batch& states, int q);  // per step, in [0, 1]
};

struct PreferenceWrapperConfig {
  std::vector<double> tolerances;     // per state variable
  std::vector<float> feature_limits;  // the typical largest magnitude of each encoded variable
  PreferenceTaskConfig task_config;
  EnvironmentInfo info;  // the nouns, the action bindings and the reward map's bounds
  std::vector<TargetBehaviour> behaviours;
  std::array<std::string, 3> axis_labels;  // at the left, right and top of the overview
  bool (*is_unsafe)(const Eigen::MatrixXd& states) = nullptr;
  void (*annotate_scene)(const Eigen::MatrixXd& states, Scene& scene) = nullptr;  // trail, caption
};

std::unique_ptr<Environment> add_preference_task(std::unique_ptr<Environment> inner,
                                                 PreferenceWrapperConfig config);

}  // namespace unfog
