#include <gtest/gtest.h>

#include "envs/clip_codec.h"
#include "envs/motion_caption.h"
#include "models/factored_dynamics.h"

namespace unfog {
namespace {

// The agent drives straight at a constant speed.
Trajectory drive_in_traffic(const Environment& traffic, const Eigen::VectorXd& start, double speed,
                            int seed) {
  const Eigen::VectorXd actions =
      Eigen::Vector2d(0, speed).replicate(traffic.get_task().action_count, 1);
  return traffic.rollout(start, make_open_loop_policy(traffic.get_task(), actions), Random(seed));
}

TEST(TrafficTest, EpisodesVaryAndStartWithoutContact) {
  const auto traffic = make_environment("traffic");
  Random random(1);
  const Eigen::VectorXd start = traffic->reset(random);
  EXPECT_NE(start, traffic->reset(random));
  EXPECT_EQ(drive_in_traffic(*traffic, start, 0.5, 1).states,
            drive_in_traffic(*traffic, start, 0.5, 1).states);
  EXPECT_NE(drive_in_traffic(*traffic, start, 0.5, 1).states,
            drive_in_traffic(*traffic, start, 0.5, 2).states);
  for (int trial = 0; trial < 100; ++trial)
    EXPECT_FALSE(traffic->is_unsafe({traffic->reset(random), {}}));
}

TEST(TrafficTest, CarBehindBrakesForTheAgent) {
  const auto traffic = make_environment("traffic");
  Eigen::VectorXd start = traffic->get_task().initial_state;
  start.segment<4>(4) << 0, -0.5, 0, 0.5;
  const Trajectory stopped = drive_in_traffic(*traffic, start, 0, 3);
  EXPECT_FALSE(traffic->is_unsafe(stopped));
  EXPECT_LT(stopped.states(7, 35), 0.15);
  EXPECT_GT(drive_in_traffic(*traffic, start, 0.5, 3).states(7, 35), 0.35);
}

TEST(TrafficTest, StoredClipKeepsEveryPosition) {
  const auto traffic = make_environment("traffic");
  Random random(4);
  const Trajectory clip = drive_in_traffic(*traffic, traffic->reset(random), 0.6, 5);
  const Eigen::MatrixXd error =
      decode_clip(*traffic, encode_clip(*traffic, clip)).states - clip.states;
  for (int row = 0; row < error.rows(); row += 4)
    EXPECT_LT(error.middleRows(row, 2).cwiseAbs().maxCoeff(), 0.011);
}

TEST(SlowFactoredDynamicsTest, LearnsOtherCarsMeanMotionAndNoise) {
  const auto traffic = make_environment("traffic");
  const auto car = make_environment("driver");
  FactoredDynamics model(traffic->get_task(), *car, 1);
  Random random(6);
  for (int episode = 0; episode < 64; ++episode)
    model.add_episode(
        drive_in_traffic(*traffic, traffic->reset(random), random.sample_uniform(), episode));
  for (int round = 0; round < 8; ++round) model.get_actor_model().finalize_training(round, 8);

  constexpr int kScenarioCount = 64;
  Batch start(traffic->get_task().get_state_dim(), kScenarioCount);
  for (int i = 0; i < kScenarioCount; ++i)
    start.set_column(i, traffic->reset(random).cast<float>());
  const Batch action = to_batch(Eigen::Vector2f(0, 0.5F).replicate(1, kScenarioCount));
  Batch predicted = start;
  Batch expected = start;
  Batch uncertainty(1, kScenarioCount);
  for (int step = 0; step < 10; ++step) {
    model.predict_next_states(predicted, action, uncertainty);
    traffic->predict_next_states(expected, action, uncertainty);
  }
  // Each car's y advances by about 0.5.
  const Eigen::ArrayXXf errors = to_matrix(predicted) - to_matrix(expected);
  for (int row = 5; row < start.rows(); row += 4)
    EXPECT_LT(std::sqrt(errors.row(row).square().mean()), 0.03) << row;
  Eigen::ArrayXf speeds(400);
  for (float& speed : speeds) {
    Batch next = start;
    model.sample_next_states(0, next, action, random);
    speed = next(19, 0);
  }
  EXPECT_NEAR(std::sqrt((speeds - speeds.mean()).square().mean()), 0.012, 0.004);
}

TEST(MotionCaptionTest, NamesReversingAndStandingStill) {
  const auto describe = [](double first, double last) {
    return describe_motion(Eigen::RowVectorXd::LinSpaced(48, first, last), {0.06, 0.35, 0.72});
  };
  EXPECT_EQ(describe(0, 0), "Stands still");
  EXPECT_EQ(describe(0.4, 0), "Slows to a stop");
  EXPECT_EQ(describe(0.9, -0.2), "Goes forwards and reverses");
  EXPECT_EQ(describe(0.1, -0.8), "Reverses");
  EXPECT_EQ(describe(0.2, 0.3), "Slow");
  EXPECT_EQ(describe(0.6, 1), "Fast");
}

}  // namespace
}  // namespace unfog
