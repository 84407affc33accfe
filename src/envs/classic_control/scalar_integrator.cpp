// Kamienny and Lamprier's toy problem: s' = s + a for ten steps from s = 0, with reward cos(2π s')
// exp(|s'| / 3). The optimal return, 95.360, requires states that a random policy does not reach.
//
// The reward is an output-only state variable, so the dynamics model must learn it too.
#include "envs/analytic_environment.h"

namespace unfog {
namespace {

template <class Real>
Real compute_position_reward(Real position) {
  return sincos(make_constant<Real>(2 * std::numbers::pi) * position).cos * exp(abs(position) / 3);
}

constexpr double kRewardDisplayScale = 0.12;  // scene units per unit of reward

class ScalarIntegrator : public Environment {
 public:
  static constexpr int kStateDim = 2, kActionDim = 1;

  ScalarIntegrator()
      : Environment({.display_seconds = 0.4,
                     .initial_low = Eigen::Vector2d::Zero(),
                     .initial_high = Eigen::Vector2d::Zero(),
                     .control_task = make_control_task<ScalarIntegrator>(
                         {{"s", "s"}, {.name = "r", .symbol = "r", .is_output_only = true}},
                         {.max_episode_steps = 10, .planning_horizon = 10, .action_repeat = 1}),
                     .state_low = -Eigen::Vector2d(9, 0),
                     .state_high = Eigen::Vector2d(9, 0),
                     .push_impulse = Eigen::Vector2d(1, 0),
                     .warmup_steps = 500}) {}

  template <class Real>
  static std::array<Real, 2> integrate_dynamics(const std::array<Real, 2>& state, Real action) {
    const Real position = state[0] + clip_value(action, -1, 1);
    return {position, compute_position_reward(position)};
  }

  template <class Real>
  static StepReward<Real> compute_reward(const std::array<Real, 2>& /*state*/, Real /*action*/,
                                         const std::array<Real, 2>& next_state) {
    return {next_state[1]};
  }

  [[nodiscard]] Scene render(const Eigen::MatrixXd& states,
                             const std::string& color) const override {
    std::vector<Point> curve;
    for (int i = -246; i <= 246; ++i)
      curve.push_back(
          {static_cast<float>(i) / 24,
           static_cast<float>(kRewardDisplayScale * compute_position_reward(i / 24.0))});
    const auto get_pose = [](const auto& state) {
      return std::array{state[0], kRewardDisplayScale * state[1], 0.0};
    };
    return {.ground = "sky",
            .scenery = {{"line", "faint", curve, 0.04F}},
            .actors = {make_sprite(states, color, {{"disc", "own", {{0, 0}}, 0.24F}}, get_pose)},
            .camera = {{-10.6F, -3.6F, 10.6F, 4}}};
  }
};

}  // namespace

std::unique_ptr<Environment> make_scalar_integrator(const EnvironmentOptions& /*options*/) {
  return std::make_unique<AnalyticEnvironment<ScalarIntegrator>>();
}

}  // namespace unfog
