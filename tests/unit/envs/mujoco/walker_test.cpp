#include "envs/mujoco/walker.h"

#include "support/test_support.h"

namespace unfog {
namespace {

constexpr int kSimulatorStateDim = 18;
using WalkerTest = MujocoTest;

Eigen::Vector3f compute_task_rewards(const Environment& environment, const Eigen::VectorXd& state) {
  Batch observations;
  Batch reward;
  environment.get_encoder().encode_observations(to_batch(environment.observe(state)), observations);
  Eigen::Vector3f rewards;
  for (int task = 0; task < 3; ++task) {
    walker::compute_rewards(walker::kTasks[task], observations, reward);
    rewards[task] = reward(0, 0);
  }
  return rewards;
}

TEST_F(WalkerTest, DynamicsMatchNativeMujoco) {
  const Eigen::MatrixXd native = read_test_table("mujoco/walker.csv", 31, 120);
  const auto environment = make_environment(Suite::kLocomotion, "walker");
  Eigen::VectorXd open_loop_state = native.col(0).head(kSimulatorStateDim);
  for (int frame = 0; frame + 1 < native.cols(); ++frame) {
    const Eigen::VectorXd action = native.col(frame).segment(kSimulatorStateDim, 6);
    const Eigen::VectorXd next = native.col(frame + 1).head(kSimulatorStateDim);
    const Eigen::VectorXd state =
        environment->compute_next_state(native.col(frame).head(kSimulatorStateDim), action);
    EXPECT_LT((state - next).cwiseAbs().maxCoeff(), 1e-5) << frame;
    if (frame >= 40) continue;  // after the fall, errors grow chaotically
    open_loop_state = environment->compute_next_state(open_loop_state, action);
    EXPECT_LT((open_loop_state - next).cwiseAbs().maxCoeff(), 1e-4) << frame;
  }
}

TEST_F(WalkerTest, ObservationsAndRewardsMatchNativeSensors) {
  const Eigen::MatrixXd native = read_test_table("mujoco/walker.csv", 31, 120);
  const auto environment = make_environment(Suite::kLocomotion, "walker");
  for (const auto& row : native.colwise()) {
    const Eigen::VectorXf observation = environment->observe(row.head(kSimulatorStateDim));
    EXPECT_NEAR(observation[walker::kHeight], row[24], 1e-5);
    EXPECT_LT(
        (observation.segment<3>(walker::kVelocityX).cast<double>() - row.segment<3>(25)).norm(),
        1e-5);
    EXPECT_LT((compute_task_rewards(*environment, row.head(kSimulatorStateDim)).cast<double>() -
               row.tail<3>())
                  .norm(),
              1e-5);
  }
}

TEST_F(WalkerTest, RewardsMatchKnownValues) {
  const auto environment = make_environment(Suite::kLocomotion, "walker");
  Eigen::VectorXd state = Eigen::VectorXd::Zero(kSimulatorStateDim);
  state[1] = 1.3;
  EXPECT_LT(
      (compute_task_rewards(*environment, state) - Eigen::Vector3f(1, 1.F / 6, 1.F / 6)).norm(),
      1e-5);
  state[9] = 1;
  EXPECT_LT((compute_task_rewards(*environment, state) - Eigen::Vector3f(1, 1, 0.2708F)).norm(),
            1e-4);
  state.head<3>() << 0, 0.6, std::numbers::pi / 2;
  EXPECT_NEAR(compute_task_rewards(*environment, state)[0], 0.2, 1e-5);
}

TEST_F(WalkerTest, InitialAnglesSpanJointRanges) {
  const auto environment = make_environment(Suite::kLocomotion, "walker");
  Random random(1);
  Eigen::MatrixXd starts(kSimulatorStateDim, 2000);
  for (auto start : starts.colwise()) start = environment->reset(random) * 180 / std::numbers::pi;
  const Eigen::Vector4d min_angles = starts.middleRows<4>(2).rowwise().minCoeff();
  const Eigen::Vector4d max_angles = starts.middleRows<4>(2).rowwise().maxCoeff();
  EXPECT_LT((min_angles - Eigen::Vector4d(-180, -20, -150, -45)).norm(), 2);
  EXPECT_LT((max_angles - Eigen::Vector4d(180, 100, 0, 45)).norm(), 2);
}

}  // namespace
}  // namespace unfog
