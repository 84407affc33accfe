#include "models/differentiable_mlp_dynamics.h"

#include "support/pendulum_fixture.h"
#include "support/test_support.h"

namespace unfog {
namespace {

TEST(DifferentiableMlpDynamicsTest, GradientMatchesFiniteDifferences) {
  constexpr float kEpsilon = 2e-3F;
  PendulumFixture fixture;
  fixture.train_model(20);
  const auto evaluate = [&](const Batch& states) -> Eigen::ArrayXf {
    Batch next_states;
    Batch uncertainty;
    fixture.model.predict_step(0, states, fixture.make_state_actions(states), Batch(2, 64),
                               next_states, uncertainty);
    return (Eigen::RowVector2f(3, -1) * to_matrix(next_states) + 2 * to_matrix(uncertainty))
        .transpose();
  };
  const Eigen::MatrixXf states = to_matrix(fixture.transitions.states);
  evaluate(fixture.transitions.states);
  Batch gradient = to_batch(Eigen::Vector2f(3, -1).replicate(1, 64));
  Batch state_action_gradient(4, 64);
  fixture.model.backward(0, gradient, 2, state_action_gradient);
  const Eigen::ArrayXXf input_gradient =
      to_matrix(state_action_gradient);  // Torque, sine, cosine, velocity.
  Eigen::ArrayXXf actual = to_matrix(gradient);
  actual.row(0) += input_gradient.row(1) * states.row(0).array().cos() -
                   input_gradient.row(2) * states.row(0).array().sin();
  actual.row(1) += input_gradient.row(3) / 4;
  for (int row = 0; row < 2; ++row) {
    const Eigen::Vector2f perturbation = kEpsilon * Eigen::Vector2f::Unit(row);
    const Eigen::ArrayXf expected = (evaluate(to_batch(states.colwise() + perturbation)) -
                                     evaluate(to_batch(states.colwise() - perturbation))) /
                                    (2 * kEpsilon);
    EXPECT_LT((expected - actual.row(row).transpose().array()).abs().mean(), 0.01) << row;
  }
}

}  // namespace
}  // namespace unfog
