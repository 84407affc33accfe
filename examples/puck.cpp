// A puck on a square rink, with drag. The two actions are forces along x and y.
// Lengths are in metres from the center, and times in seconds.
#include <array>

#include "core/string_utils.h"
#include "envs/analytic_environment.h"

namespace unfog {
namespace {

constexpr double kTimeStep = 0.1;
constexpr float kEdge = 2;
constexpr Box kRink{-kEdge, -kEdge, kEdge, kEdge};

class PuckTask final : public PreferenceTask {
 public:
  PuckTask()
      : PreferenceTask({.state_variables = {{.name = "x", .symbol = "x", .tolerance = 0.01},
                                            {.name = "y", .symbol = "y", .tolerance = 0.01},
                                            {.name = "vx", .symbol = "u", .tolerance = 0.01},
                                            {.name = "vy", .symbol = "v", .tolerance = 0.01}},
                        .action_names = {"push_x", "push_y"}},
                       {.initial_state = Eigen::Vector4d::Zero(),
                        .action_count = 5,
                        .action_repeat = 8,
                        .features = {{"east", "keep west", "keep east"},
                                     {"north", "keep south", "keep north"},
                                     {"speed", "go slowly", "go fast"}}}) {}

  // Each feature is a mean over the steps. The squared speed is scaled to a similar variance.
  void accumulate_features(int /*step*/, const Batch& states, Batch& feature_sums) const override {
    const Float4 step_weight = make_constant<Float4>(1.0 / get_step_count());
    for (int q = 0; q < states.get_packet_count(); ++q) {
      const Float4 vx = states.packet_at(2, q);
      const Float4 vy = states.packet_at(3, q);
      feature_sums.packet_at(0, q) += step_weight * states.packet_at(0, q);
      feature_sums.packet_at(1, q) += step_weight * states.packet_at(1, q);
      feature_sums.packet_at(2, q) += step_weight * 3 * (vx * vx + vy * vy);
    }
  }
};

// The same features, for the Python export of a reward.
constexpr const char* kNumpyFeatures = R"(def features(states):
    x, y, vx, vy = np.moveaxis(states, -1, 0)
    return np.stack([x, y, 3 * (vx**2 + vy**2)], -1)
)";

Sprite make_puck_sprite(const Eigen::MatrixXd& states, const std::string& color) {
  Sprite puck{color, {{"disc", "own", {{0, 0}}, 0.12F}}};
  for (const auto& state : states.colwise())
    puck.poses.push_back({static_cast<float>(state[0]), static_cast<float>(state[1]), 0});
  return puck;
}

class Puck : public Environment {
 public:
  static constexpr int kStateDim = 4, kActionDim = 2;

  Puck()
      : Environment({.preference_task = std::make_shared<PuckTask>(),
                     .agent_noun = "puck",
                     .episode_noun = "slide",
                     .reward_presets = {{"corner", "head north-east", {1, 1, 0}},
                                        {"rest", "keep still", {0, 0, -1}}},
                     .action_bindings = {{"West", "ArrowLeft", 0, -1},
                                         {"East", "ArrowRight", 0, 1},
                                         {"North", "ArrowUp", 1, 1},
                                         {"South", "ArrowDown", 1, -1}},
                     .reward_map_bounds = kRink,
                     .numpy_features = kNumpyFeatures}) {}

  // An Euler step. Drag equals the velocity, so the terminal velocity is 1 m/s.
  template <class Real>
  static std::array<Real, 4> integrate_dynamics(const std::array<Real, 4>& state, Real push_x,
                                                Real push_y) {
    const Real dt = make_constant<Real>(kTimeStep);
    const auto [x, y, vx, vy] = state;
    return {x + dt * vx, y + dt * vy, vx + dt * (push_x - vx), vy + dt * (push_y - vy)};
  }

  [[nodiscard]] bool is_unsafe(const Trajectory& clip) const override {
    return clip.states.topRows(2).cwiseAbs().maxCoeff() > kEdge;
  }

  [[nodiscard]] Scene render(const Eigen::MatrixXd& states,
                             const std::string& color) const override {
    const Eigen::VectorXd end = states.rightCols(1);
    Scene scene = render_overview({});
    scene.actors = {make_puck_sprite(states, color)};
    scene.seconds = static_cast<float>(get_task().get_step_count() * kTimeStep);
    scene.fog = kModelFog;
    scene.caption =
        "Ends at " + format_fixed(end[0], 1) + " east, " + format_fixed(end[1], 1) + " north";
    if (is_unsafe({states})) scene.caption += ", leaves the rink";
    return scene;
  }

  [[nodiscard]] Scene render_overview(std::span<const Trajectory> clips) const override {
    Scene scene{.ground = "grass",
                .scenery = {{"box", "sky", {{-kEdge, -kEdge}, {kEdge, kEdge}}}},
                .camera = {{-3.2F, -3.2F, 3.2F, 3.2F}}};  // all reachable positions
    for (const Trajectory& clip : clips)
      scene.actors.push_back(
          make_puck_sprite(clip.states, &clip == &clips.back() ? "agent" : "trail"));
    return scene;
  }
};

}  // namespace

std::unique_ptr<Environment> make_puck(const EnvironmentOptions& /*options*/) {
  return std::make_unique<AnalyticEnvironment<Puck>>();
}

}  // namespace unfog
