#include "envs/environment.h"
#include "planning/rollout.h"
#include "support/test_support.h"

namespace unfog {
namespace {

// A column for each row of driver.csv: ten controls, then four features.
Eigen::MatrixXd load_reference() { return read_test_table("driver.csv", 14, 100); }

TEST(DriverTest, FeaturesMatchReference) {
  const auto environment = make_environment("driver");
  const Eigen::MatrixXd table = load_reference();
  for (const auto& row : table.colwise()) {
    const Trajectory clip =
        environment->rollout(make_open_loop_policy(environment->get_task(), row.head(10)));
    EXPECT_LT((environment->get_task().compute_features(clip) - row.tail(4)).cwiseAbs().maxCoeff(),
              1e-12);
  }
}

TEST(DriverTest, SimdFeaturesMatchReference) {
  const auto environment = make_environment("driver");
  const Eigen::MatrixXf table = load_reference().cast<float>();
  const RolloutEngine simulator(environment->get_task(), *environment);
  const RolloutResults outcomes =
      simulator.evaluate_controls(simulator.get_start(), table.topRows(10));
  EXPECT_LT((outcomes.features - table.bottomRows(4)).cwiseAbs().maxCoeff(), 1e-4);
  EXPECT_TRUE(outcomes.uncertainty.isZero());
}

TEST(DriverTest, CaptionsDescribeClip) {
  const auto environment = make_environment("driver");
  const auto caption = [&](double steer, double accelerate) {
    return environment
        ->render_clip(
            environment->rollout(make_open_loop_policy(
                environment->get_task(), Eigen::Vector2d(steer, accelerate).replicate(5, 1))),
            "left")
        .caption;
  };
  EXPECT_EQ(caption(0, 1), "Fast, in the middle lane");
  EXPECT_EQ(caption(0, 0.54), "Moderate speed, in the middle lane, hits the other car");
  EXPECT_EQ(caption(0, 0), "Slows to a stop, in the middle lane");
  EXPECT_EQ(caption(1, -1), "Reverses, leaves the road, turns round");
}

}  // namespace
}  // namespace unfog
