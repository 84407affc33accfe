
#include <cmath>
#include <functional>

#include "envs/episode.h"
#include "support/test_support.h"

namespace unfog {
namespace {

Eigen::VectorXd make_action(double value) { return Eigen::VectorXd::Constant(1, value); }

struct Reference {
  std::string name, file;
  std::function<double(double)> action;  // converts Gymnasium's action to [-1, 1]
  double tolerance = 1e-10;
};

// Each row holds the state, the action, the next state, the reward and the termination flag.
void expect_match(const Reference& reference) {
  const auto environment = make_environment(Suite::kControl, reference.name);
  const int size = environment->get_control_task().get_state_dim();
  const Eigen::MatrixXd table =
      read_test_table("gymnasium/" + reference.file + ".csv", 2 * size + 3, 300);
  Random random(1);
  for (const auto& row : table.colwise()) {
    const StepResult result =
        environment->step(row.head(size), make_action(reference.action(row[size])), random);
    ASSERT_LT((result.state - row.segment(size + 1, size)).cwiseAbs().maxCoeff(),
              reference.tolerance)
        << reference.name;
    ASSERT_NEAR(result.reward, row[2 * size + 1], reference.tolerance) << reference.name;
    ASSERT_EQ(result.terminated, row[2 * size + 2] == 1) << reference.name;
  }
}

TEST(ClassicControlTest, MatchesGymnasium) {
  expect_match({"cartpole", "CartPole-v1", [](double a) { return 2 * a - 1; }});
  expect_match({"cartpole-continuous", "CartPole-v1", [](double a) { return 2 * a - 1; }});
  expect_match({"pendulum", "Pendulum-v1", [](double a) { return a / 2; }});
  expect_match({"mountaincar", "MountainCar-v0", [](double a) { return a - 1; }});
  expect_match({"mountaincar-continuous", "MountainCarContinuous-v0", std::identity(), 2e-7});
  expect_match({"acrobot", "Acrobot-v1", [](double a) { return a - 1; }});
}

TEST(ClassicControlTest, ScalarIntegratorHasPublishedOptimalReturn) {
  const auto environment = make_environment(Suite::kControl, "toy");
  Random random(1);
  Episode episode(*environment, random);
  while (!episode.is_done()) episode.step(*environment, make_action(1), random);
  EXPECT_NEAR(episode.get_return(), 95.360, 5e-4);
}

TEST(ClassicControlTest, BatchedStepMatchesScalarStepAndRenders) {
  for (const std::string& name : get_environment_names(Suite::kControl)) {
    const auto environment =
        make_environment(Suite::kControl, name,
                         {.physics = {.gravity = 0.8, .mass = 1.5, .cart_mass = 2, .length = 1.2}});
    Random random(1);
    const Transitions steps = environment->sample_transitions(61, random);
    Batch states = to_batch(steps.states.cast<float>());
    Batch uncertainty(1, steps.size());
    environment->predict_next_states(states, to_batch(steps.actions.cast<float>()), uncertainty);
    EXPECT_LT((to_matrix(states).cast<double>() - steps.next_states).cwiseAbs().maxCoeff(), 2e-4)
        << name;
    const Scene scene = environment->render(steps.states, "ink");
    EXPECT_EQ(scene.actors.back().poses.size(), 61U) << name;
    EXPECT_EQ(scene.camera.size(), 1U) << name;
  }
}

// Small oscillations about the hanging position have the period 2π √(2 l / 3 g), independent of the
// mass.
TEST(ClassicControlTest, PhysicsScalesMatchAnalyticResults) {
  const auto environment = make_environment(Suite::kControl, "pendulum",
                                            {.physics = {.gravity = 0.2, .mass = 3, .length = 2}});
  Eigen::VectorXd state = Eigen::Vector2d(std::numbers::pi + 0.01, 0);
  int steps = 0;
  for (; state[1] <= 0; ++steps) state = environment->compute_next_state(state, make_action(0));
  EXPECT_NEAR(2 * 0.05 * steps, 2 * std::numbers::pi * std::sqrt(2.0 * 2 / (3 * 2)), 0.11);

  // A force on a cart with its pole upright: momentum grows by force × time.
  const Eigen::VectorXd next_state =
      make_environment(Suite::kControl, "cartpole",
                       {.physics = {.mass = 4, .cart_mass = 2, .length = 3}})
          ->compute_next_state(Eigen::Vector4d::Zero(), make_action(1));
  EXPECT_NEAR(2.4 * next_state[1] + 0.4 * 1.5 * next_state[3], 10 * 0.02, 1e-12);
}

}  // namespace
}  // namespace unfog
