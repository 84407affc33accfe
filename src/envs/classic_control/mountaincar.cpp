// Gymnasium's MountainCar-v0 and MountainCarContinuous-v0 (Moore 1990). Unlike Gymnasium's, the
// continuous variant does not round its state to 32 bits.
#include <cmath>

#include "envs/analytic_environment.h"
#include "envs/wrappers/wrapper.h"

namespace unfog {
namespace {

constexpr double kMinPosition = -1.2;
constexpr double kMaxPosition = 0.6;
constexpr double kMaxSpeed = 0.07;

double get_hill_height(double position) { return 0.28 * std::sin(3 * position); }

template <bool Continuous>
class MountainCar : public Environment {
 public:
  static constexpr int kStateDim = 2, kActionDim = 1;
  static constexpr double kGoalPosition = Continuous ? 0.45 : 0.5;

  explicit MountainCar(const PhysicsScales& physics)
      : Environment({.display_seconds = 0.03,
                     .initial_low = Eigen::Vector2d(-0.6, 0),
                     .initial_high = Eigen::Vector2d(-0.4, 0),
                     .control_task = make_control_task<MountainCar>(
                         {{"x", "x"}, {"v", "v"}}, {.max_episode_steps = Continuous ? 999 : 200,
                                                    .action_level_count = Continuous ? 0 : 3,
                                                    .planning_horizon = 10,
                                                    .action_repeat = 15}),
                     .state_low = Eigen::Vector2d(kMinPosition, -kMaxSpeed),
                     .state_high = Eigen::Vector2d(kMaxPosition, kMaxSpeed),
                     .push_impulse = Eigen::Vector2d(0, 0.02),
                     .warmup_steps = 60}),
        physics_(physics) {}

  template <class Real>
  [[nodiscard]] std::array<Real, 2> integrate_dynamics(const std::array<Real, 2>& state,
                                                       Real action) const {
    const auto k = make_constant<Real>;
    const Real acceleration =
        k((Continuous ? 0.0015 : 0.001) / physics_.mass) * clip_value(action, -1, 1) -
        k(0.0025 * physics_.gravity) * sincos(3 * state[0]).cos;
    const Real velocity = clip_value(state[1] + acceleration, -kMaxSpeed, kMaxSpeed);
    const Real position = clip_value(state[0] + velocity, kMinPosition, kMaxPosition);
    return {position, position <= k(kMinPosition) ? max(velocity, k(0)) : velocity};
  }

  // The continuous variant penalizes the unclipped action.
  template <class Real>
  static StepReward<Real> compute_reward(const std::array<Real, 2>& /*state*/, Real action,
                                         const std::array<Real, 2>& next_state) {
    const auto k = make_constant<Real>;
    const auto terminated = next_state[0] >= k(kGoalPosition) && next_state[1] >= k(0);
    return {Continuous ? (terminated ? k(100) : k(0)) - k(0.1) * action * action : k(-1),
            terminated};
  }

  [[nodiscard]] Scene render(const Eigen::MatrixXd& states,
                             const std::string& color) const override {
    const auto on_hill = [](double x) {
      return Point{static_cast<float>(x), static_cast<float>(get_hill_height(x))};
    };
    std::vector<Point> hill{{4, -1}, {-4, -1}};
    for (int i = -100; i <= 100; ++i) hill.push_back(on_hill(0.04 * i));
    const auto [x, y] = on_hill(kGoalPosition);
    const auto [wall_x, wall_y] = on_hill(kMinPosition - 0.09);
    const std::vector<Point> wheels{{-0.042F, 0.018F}, {0.042F, 0.018F}};
    const std::vector<Shape> car{{"box", "own", {{-0.07F, 0.016F}, {0.07F, 0.056F}}, 0.012F},
                                 {"box", "own", {{-0.045F, 0.04F}, {0.03F, 0.085F}}, 0.016F},
                                 {"disc", "own", wheels, 0.018F},
                                 {"disc", "sky", wheels, 0.008F}};
    const auto get_pose = [](const auto& state) {
      return std::array{state[0], get_hill_height(state[0]),
                        std::atan(0.84 * std::cos(3 * state[0]))};
    };
    return {
        .ground = "sky",
        .scenery = {{"box", "faint", {{x - 0.004F, y - 0.02F}, {x + 0.004F, y + 0.18F}}},
                    {"polygon", "accent", {{x, y + 0.18F}, {x + 0.09F, y + 0.15F}, {x, y + 0.12F}}},
                    {"box", "faint", {{wall_x - 0.02F, wall_y - 0.02F}, {wall_x, wall_y + 0.12F}}},
                    {"polygon", "bush", hill}},
        .actors = {make_sprite(states, color, car, get_pose)},
        .camera = {{-1.4F, -0.42F, 0.75F, 0.52F}}};
  }

 private:
  PhysicsScales physics_;
};

}  // namespace

std::unique_ptr<Environment> make_mountaincar(const EnvironmentOptions& options) {
  return std::make_unique<AnalyticEnvironment<MountainCar<false>>>(options.physics);
}
std::unique_ptr<Environment> make_mountaincar_continuous(const EnvironmentOptions& options) {
  return std::make_unique<AnalyticEnvironment<MountainCar<true>>>(options.physics);
}
std::unique_ptr<Environment> make_mountaincar_exploration(const EnvironmentOptions& options) {
  return add_coverage_map(repeat_actions(make_mountaincar(options), 4, true), {0, "position →"},
                          {1, "↑ speed"});
}

}  // namespace unfog
