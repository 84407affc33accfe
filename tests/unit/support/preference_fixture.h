// Fixtures for tests of reward learning without a lab.
#pragma once

#include "envs/environment.h"
#include "evaluation/simulated_teacher.h"
#include "preferences/linear_reward.h"
#include "preferences/reward_input_encoder.h"
#include "preferences/reward_learner.h"
#include "support/test_support.h"

namespace unfog {

inline Choice sample_weak_choice(double return_difference, Random& random) {
  return simulate_choice("weak", Eigen::VectorXd::Constant(1, return_difference),
                         Eigen::VectorXd::Zero(1), {}, random);
}

// An environment whose simulator serves as the dynamics model.
struct PreferenceFixture {
  explicit PreferenceFixture(const std::string& name) : environment(make_environment(name)) {}

  [[nodiscard]] Trajectory run_episode(const Eigen::VectorXf& controls) const {
    return environment->rollout(make_open_loop_policy(task, controls.cast<double>()));
  }
  [[nodiscard]] Trajectory sample_clip() {
    return run_episode(sample_diverse_controls(task, 1, random));
  }
  [[nodiscard]] Eigen::VectorXf compute_features(const Eigen::VectorXf& controls) const {
    return simulator.evaluate_controls(simulator.get_start(), controls).features;
  }
  [[nodiscard]] ObservationLabel make_pair(const Trajectory& left, const Trajectory& right,
                                           Choice choice) const {
    return {{RewardObservation(task).compute_step_features(left),
             RewardObservation(task).compute_step_features(right)},
            choice};
  }
  [[nodiscard]] RewardLearner make_linear_learner() const {
    return {std::make_unique<LinearReward>(task, library, 1), 1};
  }

  std::unique_ptr<Environment> environment;
  const PreferenceTask& task = environment->get_task();
  RolloutEngine simulator{task, *environment};
  Random random{1};
  TrajectoryLibrary library = simulator.build_library(sample_diverse_controls(task, 512, random));
};

}  // namespace unfog
