// CartPole (Barto, Sutton and Anderson 1983), with Gymnasium's physics, in three variants:
//   discrete    Gymnasium's CartPole-v1: a force of ±10, and 500 steps;
//   continuous  as Kamienny and Lamprier use it: a force of 10 a, and 200 steps;
//   swing-up    our own: the pole starts down, the reward is (1 + cos θ) / 2, and an episode has
//               300 steps unless the cart leaves the track.
#include <cstdint>

#include "envs/analytic_environment.h"
#include "envs/wrappers/wrapper.h"

namespace unfog {
namespace {

enum class Variant : std::uint8_t { kDiscrete, kContinuous, kSwingUp };

constexpr double kPi = std::numbers::pi;
constexpr double kTimeStep = 0.02;
constexpr double kTrackHalfLength = 2.4;

ControlTaskConfig get_task_config(Variant variant) {
  if (variant == Variant::kSwingUp)
    return {.max_episode_steps = 300, .planning_horizon = 12, .action_repeat = 5};
  if (variant == Variant::kContinuous)
    return {.max_episode_steps = 200, .planning_horizon = 16, .action_repeat = 4};
  return {.max_episode_steps = 500,
          .action_level_count = 2,
          .planning_horizon = 25,
          .action_repeat = 2};
}

template <Variant Kind>
class CartPole : public Environment {
 public:
  static constexpr int kStateDim = 4, kActionDim = 1;
  static constexpr bool kIsSwingUp = Kind == Variant::kSwingUp;

  explicit CartPole(const PhysicsScales& physics)
      : Environment(
            {.display_seconds = kTimeStep,
             .initial_low = Eigen::Vector4d(0, 0, kIsSwingUp ? kPi : 0, 0).array() - 0.05,
             .initial_high = Eigen::Vector4d(0, 0, kIsSwingUp ? kPi : 0, 0).array() + 0.05,
             .control_task = make_control_task<CartPole>(
                 {{"x", "x"}, {"x_dot", "x\u0307"}, {"theta", "θ", true}, {"theta_dot", "θ\u0307"}},
                 get_task_config(Kind)),
             .state_low = -Eigen::Vector4d(kTrackHalfLength, 3, kPi, 8),
             .state_high = Eigen::Vector4d(kTrackHalfLength, 3, kPi, 8),
             .push_impulse = Eigen::Vector4d(0, 0, 0, kIsSwingUp ? 2 : 0.6),
             .warmup_steps = 30}),
        physics_(physics) {}

  template <class Real>
  [[nodiscard]] std::array<Real, 4> integrate_dynamics(const std::array<Real, 4>& state,
                                                       Real action) const {
    const auto k = make_constant<Real>;
    const double pole_mass = 0.1 * physics_.mass;
    const double total_mass = physics_.cart_mass + pole_mass;
    const double half_length = 0.5 * physics_.length;
    const auto [x, velocity, angle, angular_velocity] = state;
    const auto [sin, cos] = sincos(angle);
    const Real force_term =
        k(10 / total_mass) * clip_value(action, -1, 1) +
        k(pole_mass * half_length / total_mass) * angular_velocity * angular_velocity * sin;
    const Real angular_acceleration =
        (k(9.8 * physics_.gravity) * sin - cos * force_term) /
        (k(half_length * 4 / 3) - k(half_length * pole_mass / total_mass) * cos * cos);
    const Real acceleration =
        force_term - k(pole_mass * half_length / total_mass) * angular_acceleration * cos;
    return {x + k(kTimeStep) * velocity, velocity + k(kTimeStep) * acceleration,
            angle + k(kTimeStep) * angular_velocity,
            angular_velocity + k(kTimeStep) * angular_acceleration};
  }

  // The terminating step is also rewarded.
  template <class Real>
  static StepReward<Real> compute_reward(const std::array<Real, 4>& /*state*/, Real /*action*/,
                                         const std::array<Real, 4>& next_state) {
    const auto k = make_constant<Real>;
    if constexpr (kIsSwingUp) {
      return {(1 + sincos(next_state[2]).cos) / 2, abs(next_state[0]) > k(kTrackHalfLength)};
    } else {
      const Real x = next_state[0] / k(kTrackHalfLength);
      const Real angle = next_state[2] / k(12 * kPi / 180);
      return {k(1), abs(x) > k(1) || abs(angle) > k(1),
              Kind == Variant::kDiscrete ? -(x * x + angle * angle) / 4 : k(0)};
    }
  }

  [[nodiscard]] Scene render(const Eigen::MatrixXd& states,
                             const std::string& color) const override {
    constexpr auto kTrackEnd = static_cast<float>(kTrackHalfLength) + 0.3F;
    const auto half_extent = static_cast<float>(physics_.length) + 0.25F;
    const std::vector<Shape> cart{{"box", "own", {{-0.3F, -0.13F}, {0.3F, 0.07F}}, 0.05F},
                                  {"disc", "own", {{-0.18F, -0.125F}, {0.18F, -0.125F}}, 0.07F},
                                  {"disc", "sky", {{-0.18F, -0.125F}, {0.18F, -0.125F}}, 0.025F}};
    const auto get_cart_pose = [](const auto& state) { return std::array{state[0], 0.0, 0.0}; };
    const auto get_pole_pose = [](const auto& state) {
      return std::array{state[0], 0.0, kPi / 2 - state[2]};
    };
    return {
        .ground = "sky",
        .scenery = {{"box", "faint", {{-kTrackEnd, -0.225F}, {kTrackEnd, -0.195F}}},
                    {"box", "faint", {{-kTrackEnd - 0.05F, -0.225F}, {-kTrackEnd, 0.05F}}, 0.01F},
                    {"box", "faint", {{kTrackEnd, -0.225F}, {kTrackEnd + 0.05F, 0.05F}}, 0.01F}},
        .actors = {make_sprite(states, color, cart, get_cart_pose),
                   make_sprite(states, color, make_rod_shapes(physics_.length, 0.04F),
                               get_pole_pose)},
        .camera = {{-kTrackEnd - 0.15F, kIsSwingUp ? -half_extent : -0.6F, kTrackEnd + 0.15F,
                    half_extent}}};
  }

 private:
  PhysicsScales physics_;
};

}  // namespace

std::unique_ptr<Environment> make_cartpole(const EnvironmentOptions& options) {
  return std::make_unique<AnalyticEnvironment<CartPole<Variant::kDiscrete>>>(options.physics);
}
std::unique_ptr<Environment> make_cartpole_continuous(const EnvironmentOptions& options) {
  return std::make_unique<AnalyticEnvironment<CartPole<Variant::kContinuous>>>(options.physics);
}
std::unique_ptr<Environment> make_cartpole_swingup(const EnvironmentOptions& options) {
  return std::make_unique<AnalyticEnvironment<CartPole<Variant::kSwingUp>>>(options.physics);
}
std::unique_ptr<Environment> make_cartpole_exploration(const EnvironmentOptions& options) {
  return add_coverage_map(repeat_actions(make_cartpole_swingup(options), 4, false), {2, "angle →"},
                          {3, "↑ spin"});
}

}  // namespace unfog
