#include "envs/episode.h"

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(EpisodeTest, OpenLoopPredictionMatchesOnlyWithTrueDynamics) {
  const auto environment = make_environment(Suite::kControl, "pendulum");
  Episode episode(Eigen::Vector2d(1, 0), 200);
  Random random(1);
  for (int step = 0; step < 60; ++step) {
    if (step == 33) episode.apply_impulse(environment->get_info().push_impulse);
    episode.step(*environment, Eigen::VectorXd::Constant(1, std::sin(step)), random);
  }
  const auto max_error = [&](DynamicsModel& model, int first) {
    return (episode.predict_open_loop(model, first) - episode.get_states().rightCols(61 - first))
        .row(0)
        .cwiseAbs()
        .maxCoeff();
  };
  EXPECT_LT(max_error(*environment, 0), 1e-4);
  EXPECT_LT(max_error(*environment, 40), 1e-4);
  EXPECT_GT(
      max_error(*make_environment(Suite::kControl, "pendulum", {.physics = {.gravity = 2}}), 0),
      0.5);
}

TEST(EpisodeTest, DistinguishesTruncationFromTermination) {
  const auto environment = make_environment(Suite::kControl, "cartpole");
  for (const int max_steps : {3, 500}) {
    Random random(1);
    Episode episode(environment->reset(random), max_steps);
    StepResult result;
    while (!episode.is_done())
      result = episode.step(*environment, Eigen::VectorXd::Ones(1), random);
    EXPECT_EQ(result.truncated, max_steps == 3);
    EXPECT_EQ(result.terminated, max_steps == 500);
    EXPECT_EQ(episode.get_return(), episode.get_step_count());
    EXPECT_EQ(episode.get_last_transition().next_states, result.state);
  }
}

}  // namespace
}  // namespace unfog
