#include "envs/wrappers/wrapper.h"

#include "support/test_support.h"

namespace unfog {
namespace {

std::unique_ptr<Environment> make_mountaincar() {
  return make_environment(Suite::kControl, "mountaincar");
}

// The goal is at 0.5, so the car reaches it in the second step. Each step has reward -1.
StepResult step_towards_goal(const Environment& environment) {
  Random random(1);
  return environment.step(Eigen::Vector2d(0.47, 0.02), Eigen::VectorXd::Ones(1), random);
}

TEST(WrapperTest, ActionRepeatStopsAtTermination) {
  const auto environment = repeat_actions(make_mountaincar(), 4, false);
  const StepResult result = step_towards_goal(*environment);
  EXPECT_TRUE(result.terminated);
  EXPECT_EQ(result.reward, -2);
  EXPECT_NEAR(result.state[0], 0.51, 0.005);
  EXPECT_EQ(environment->get_info().max_episode_steps, 50);
}

TEST(WrapperTest, IgnoredTerminationStopsRewardButNotDynamics) {
  const StepResult result = step_towards_goal(*repeat_actions(make_mountaincar(), 4, true));
  EXPECT_FALSE(result.terminated);
  EXPECT_TRUE(result.is_success);
  EXPECT_EQ(result.reward, -2);
  EXPECT_NEAR(result.state[0], 0.555, 0.005);
}

TEST(WrapperTest, CoverageMapSpansStateRange) {
  const auto environment = add_coverage_map(make_mountaincar(), {0, "x"}, {1, "v"});
  EXPECT_THAT(environment->get_map_position(Eigen::Vector2f(-1.2, 0.07)),
              testing::Pointwise(testing::FloatNear(0.01), Point{-5.5, 5.5}));
  EXPECT_EQ(environment->get_info().max_episode_steps, 100);
}

}  // namespace
}  // namespace unfog
