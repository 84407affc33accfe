// Gymnasium's Pendulum-v1, with torque = 2 × action. The angle is 0 upright and is not wrapped.
#include "envs/analytic_environment.h"

namespace unfog {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kTimeStep = 0.05;

class Pendulum : public Environment {
 public:
  static constexpr int kStateDim = 2, kActionDim = 1;

  explicit Pendulum(const PhysicsScales& physics)
      : Environment({.display_seconds = kTimeStep,
                     .initial_low = Eigen::Vector2d(-kPi, -1),
                     .initial_high = Eigen::Vector2d(kPi, 1),
                     .control_task = make_control_task<Pendulum>(
                         {{"theta", "θ", true}, {"theta_dot", "θ\u0307"}},
                         {.max_episode_steps = 200, .planning_horizon = 10, .action_repeat = 4}),
                     .state_low = Eigen::Vector2d(-kPi, -8),
                     .state_high = Eigen::Vector2d(kPi, 8),
                     .push_impulse = Eigen::Vector2d(0, -2),
                     .warmup_steps = 30}),
        physics_(physics) {}

  template <class Real>
  [[nodiscard]] std::array<Real, 2> integrate_dynamics(const std::array<Real, 2>& state,
                                                       Real action) const {
    const auto k = make_constant<Real>;
    const auto [angle, angular_velocity] = state;
    const Real angular_acceleration =
        k(15 * physics_.gravity / physics_.length) * sincos(angle).sin +
        k(6 / (physics_.mass * physics_.length * physics_.length)) * clip_value(action, -1, 1);
    const Real next_velocity =
        clip_value(angular_velocity + k(kTimeStep) * angular_acceleration, -8, 8);
    return {angle + k(kTimeStep) * next_velocity, next_velocity};
  }

  // The cost is computed from the state before the step.
  template <class Real>
  static StepReward<Real> compute_reward(const std::array<Real, 2>& state, Real action,
                                         const std::array<Real, 2>& /*next_state*/) {
    const auto k = make_constant<Real>;
    const Real angle = wrap_angle(state[0]);
    const Real torque = 2 * clip_value(action, -1, 1);
    return {-(angle * angle + k(0.1) * state[1] * state[1] + k(0.001) * torque * torque)};
  }

  [[nodiscard]] Scene render(const Eigen::MatrixXd& states,
                             const std::string& color) const override {
    const auto half_extent = static_cast<float>(physics_.length) + 0.25F;
    const auto get_pose = [](const auto& state) {
      return std::array{0.0, 0.0, kPi / 2 + state[0]};
    };
    return {
        .ground = "sky",
        .scenery = {{"dashes", "faint", {{0, 0}, {0, half_extent}}, 0.008F}},
        .actors = {make_sprite(states, color, make_rod_shapes(physics_.length, 0.08F), get_pose)},
        .camera = {{-half_extent, -half_extent, half_extent, half_extent}}};
  }

 private:
  PhysicsScales physics_;
};

}  // namespace

std::unique_ptr<Environment> make_pendulum(const EnvironmentOptions& options) {
  return std::make_unique<AnalyticEnvironment<Pendulum>>(options.physics);
}

}  // namespace unfog
