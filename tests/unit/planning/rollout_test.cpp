#include "planning/rollout.h"

#include "envs/environment.h"
#include "support/test_support.h"

namespace unfog {
namespace {

TEST(RolloutEngineTest, ExtraControlsOffsetInitialStateWithinRange) {
  const auto environment = make_environment("driver");
  const PreferenceTask& task = environment->get_task();
  Random random(1);
  const RolloutEngine simulator(task, *environment);
  Eigen::VectorXf controls(14);
  controls << sample_uniform_controls(task, 1, random), 1, -1, 0.5F, 0;
  const Trajectory trajectory = simulator.predict_trajectory(controls.cast<double>());
  EXPECT_TRUE((trajectory.states.col(0) - task.initial_state)
                  .isApprox(Eigen::Vector4d(0.25, -0.3, 0.65, 0)));
  EXPECT_TRUE(trajectory.states.isApprox(
      environment
          ->rollout(trajectory.states.col(0), make_open_loop_policy(task, trajectory.actions))
          .states,
      1e-5));
  EXPECT_TRUE(simulator.evaluate_controls(simulator.get_start(), controls)
                  .features.cast<double>()
                  .isApprox(task.compute_features(trajectory), 1e-4));
}

}  // namespace
}  // namespace unfog
