// Gymnasium's Acrobot-v1, with the equations of Sutton and Barto's book and one RK4 step of 0.2 s.
// Angles are 0 when hanging down. An episode terminates when the tip is one link length above the
// pivot.
#include <cmath>

#include "envs/analytic_environment.h"
#include "envs/wrappers/wrapper.h"

namespace unfog {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kTimeStep = 0.2;

class Acrobot : public Environment {
 public:
  static constexpr int kStateDim = 4, kActionDim = 1;

  explicit Acrobot(const PhysicsScales& physics)
      : Environment({.display_seconds = kTimeStep / 2,
                     .initial_low = Eigen::Vector4d::Constant(-0.1),
                     .initial_high = Eigen::Vector4d::Constant(0.1),
                     .control_task = make_control_task<Acrobot>({{"theta1", "θ₁", true},
                                                                 {"theta2", "θ₂", true},
                                                                 {"theta1_dot", "θ\u0307₁"},
                                                                 {"theta2_dot", "θ\u0307₂"}},
                                                                {.max_episode_steps = 500,
                                                                 .action_level_count = 3,
                                                                 .planning_horizon = 10,
                                                                 .action_repeat = 3}),
                     .state_low = -Eigen::Vector4d(kPi, kPi, 4, 8),
                     .state_high = Eigen::Vector4d(kPi, kPi, 4, 8),
                     .push_impulse = Eigen::Vector4d(0, 0, 1, 0),
                     .warmup_steps = 60}),
        physics_(physics) {}

  template <class Real>
  [[nodiscard]] std::array<Real, 4> compute_derivatives(const std::array<Real, 4>& state,
                                                        Real torque) const {
    const auto k = make_constant<Real>;
    // The links are identical. Each has its center of mass at the midpoint, and inertia m l².
    const double inertia = physics_.mass * physics_.length * physics_.length;
    const double weight = 9.8 * physics_.gravity * physics_.mass * physics_.length;
    const auto [shoulder, elbow, shoulder_velocity, elbow_velocity] = state;
    const auto [sin, cos] = sincos(elbow);
    const Real d1 = k(inertia) * (k(3.5) + cos);
    const Real d2 = k(inertia) * (k(1.25) + cos / 2);
    const Real phi2 = k(weight / 2) * sincos(shoulder + elbow).sin;
    const Real phi1 = k(1.5 * weight) * sincos(shoulder).sin + phi2 -
                      k(inertia) * sin * elbow_velocity * (elbow_velocity / 2 + shoulder_velocity);
    const Real elbow_acceleration =
        (torque + d2 / d1 * phi1 - k(inertia / 2) * shoulder_velocity * shoulder_velocity * sin -
         phi2) /
        (k(1.25 * inertia) - d2 * d2 / d1);
    return {shoulder_velocity, elbow_velocity, -(d2 * elbow_acceleration + phi1) / d1,
            elbow_acceleration};
  }

  template <class Real>
  [[nodiscard]] std::array<Real, 4> integrate_dynamics(const std::array<Real, 4>& state,
                                                       Real action) const {
    constexpr std::array kStageOffsets{0.0, kTimeStep / 2, kTimeStep / 2, kTimeStep};
    constexpr std::array kStageWeights{kTimeStep / 6, kTimeStep / 3, kTimeStep / 3, kTimeStep / 6};
    std::array<Real, 4> next_state = state;
    std::array<Real, 4> derivative{};
    for (int stage = 0; stage < 4; ++stage) {
      for (int i = 0; i < 4; ++i)
        derivative[i] = state[i] + make_constant<Real>(kStageOffsets[stage]) * derivative[i];
      derivative = compute_derivatives(derivative, action);
      for (int i = 0; i < 4; ++i)
        next_state[i] += make_constant<Real>(kStageWeights[stage]) * derivative[i];
    }
    return {wrap_angle(next_state[0]), wrap_angle(next_state[1]),
            clip_value(next_state[2], -4 * kPi, 4 * kPi),
            clip_value(next_state[3], -9 * kPi, 9 * kPi)};
  }

  template <class Real>
  static StepReward<Real> compute_reward(const std::array<Real, 4>& /*state*/, Real /*action*/,
                                         const std::array<Real, 4>& next_state) {
    const auto k = make_constant<Real>;
    const Real height = -sincos(next_state[0]).cos - sincos(next_state[0] + next_state[1]).cos;
    const auto terminated = height > k(1);
    return {terminated ? k(0) : k(-1), terminated, k(0.2) * (height - 1)};
  }

  [[nodiscard]] Scene render(const Eigen::MatrixXd& states,
                             const std::string& color) const override {
    const double length = physics_.length;
    const auto goal_height = static_cast<float>(length);
    const float extent = 2 * goal_height + 0.3F;
    const std::vector<Shape> rod = make_rod_shapes(length, 0.11F);
    const auto get_upper_pose = [](const auto& state) {
      return std::array{0.0, 0.0, state[0] - kPi / 2};
    };
    const auto get_lower_pose = [length](const auto& state) {
      return std::array{length * std::sin(state[0]), -length * std::cos(state[0]),
                        state[0] + state[1] - kPi / 2};
    };
    return {
        .ground = "sky",
        .scenery = {{"dashes", "accent", {{-extent, goal_height}, {extent, goal_height}}, 0.015F}},
        .actors = {make_sprite(states, color, rod, get_upper_pose),
                   make_sprite(states, color, rod, get_lower_pose)},
        .camera = {{-extent, -extent, extent, extent}}};
  }

 private:
  PhysicsScales physics_;
};

}  // namespace

std::unique_ptr<Environment> make_acrobot(const EnvironmentOptions& options) {
  return std::make_unique<AnalyticEnvironment<Acrobot>>(options.physics);
}
std::unique_ptr<Environment> make_acrobot_exploration(const EnvironmentOptions& options) {
  return add_coverage_map(repeat_actions(make_acrobot(options), 2, true), {0, "shoulder →"},
                          {1, "↑ elbow"});
}

}  // namespace unfog
