// A planar hopper on MuJoCo, after the one that Christiano et al. (2017) taught a backflip.
//
// The body model is our own. An action sets the target angle of each joint's position actuator, so
// the zero action keeps the hopper standing, and a clip needs only ten actions.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/string_utils.h"
#include "envs/clip_codec.h"
#include "envs/environment.h"
#include "envs/mujoco/body_renderer.h"
#include "envs/mujoco/forward_kinematics.h"
#include "envs/mujoco/simulation.h"

namespace unfog {
namespace {

constexpr int kActionCount = 10;
constexpr int kActionRepeat = 5;
constexpr int kStepCount = kActionCount * kActionRepeat;
constexpr int kSubsteps = 4;
constexpr double kTimeStep = 0.04;  // seconds
constexpr float kTwoPi = 2 * std::numbers::pi_v<float>;
constexpr double kContactMargin = 0.02;    // a contact can begin and end within one step
constexpr float kStandingHeight = 0.875F;  // initial torso height

// State indices: the body's state, then a flag that is 1 once any limb but the foot has touched the
// floor.
constexpr int kX = 0, kHeight = 1, kPitch = 2, kHip = 3, kSpeed = 6, kHipVelocity = 9, kFallen = 12;

ArticulatedBody make_hopper_body() {
  return {.limbs = {{.from = {0, 0.2}, .to = {0, -0.2}, .radius = 0.07},
                    {"hip", 0, {0, -0.2}, {0, 0}, {0, -0.4}, 0.05, {-30, 120}, 350},
                    {"knee", 1, {0, -0.4}, {0, 0}, {0, -0.4}, 0.04, {-150, 0}, 350},
                    {"ankle", 2, {0, -0.4}, {-0.15, 0}, {0.25, 0}, 0.045, {-25, 85}, 250}},
          .physics_step = kTimeStep / kSubsteps,
          .damping = 7,
          .armature = 0.2,
          .friction = 1.2,
          .stiffness = 2};
}

EnvironmentSpec make_hopper_spec() {
  EnvironmentSpec spec{.action_names = {"hip", "knee", "ankle"}};
  for (const std::string suffix : {"", "_rate"}) {
    for (const char* name : {"x", "height", "pitch", "hip", "knee", "ankle"})
      spec.state_variables.push_back(
          {.name = name + suffix, .tolerance = suffix.empty() ? 0.01 : 0.2});
  }
  spec.state_variables.push_back({.name = "fallen", .tolerance = 0.01});
  return spec;
}

// In the order of the state: the first five variables, and then the speed.
std::vector<Attribute> make_hopper_attributes() {
  return {{"x",
           {-6, -4, -2.5F, -1.5F, -0.7F, 0, 0.7F, 1.5F, 2.5F, 4, 6},
           {{-0.7F, "travels backwards"}, {0.7F, "stays in place"}, {99, "travels forwards"}}},
          {"height",
           {0.1F, 0.3F, 0.5F, 0.7F, 0.9F, 1.1F, 1.3F, 1.6F, 2},
           {{0.7F, "keeps low"}, {1.05F, ""}, {99, "gets high"}}},
          {"pitch",
           {-2 * kTwoPi, -kTwoPi, -kTwoPi / 2, -1.5F, -0.6F, 0, 0.6F, 1.5F, kTwoPi / 2, kTwoPi,
            2 * kTwoPi},
           {{-3.5F, "flips backwards"},
            {-0.5F, "leans back"},
            {0.5F, "keeps upright"},
            {3.5F, "leans forwards"},
            {99, "flips forwards"}}},
          {"hip", {-0.5F, 0, 0.5F, 1, 1.5F, 2.1F}, {{1.4F, ""}, {99, "bends at the hip"}}},
          {"knee",
           {-2.6F, -2, -1.5F, -1, -0.5F, 0},
           {{-1.9F, "bends its knee"}, {-0.6F, ""}, {99, "keeps its leg straight"}}},
          {"speed",
           {-4, -2, -1, -0.4F, 0, 0.4F, 1, 2, 4},
           {{-1.5F, "moves backwards fast"}, {1.5F, ""}, {99, "moves forwards fast"}}}};
}

PreferenceTaskConfig make_hopper_task_config(const ArticulatedBody& body) {
  Eigen::VectorXd start = Eigen::VectorXd::Zero(kFallen + 1);
  start[kHeight] = kStandingHeight;
  for (int joint = 0; joint < body.get_joint_count(); ++joint)
    start[kHip + joint] = body.limbs[joint + 1].get_range_center();
  return {.initial_state = start,
          .action_count = kActionCount,
          .action_repeat = kActionRepeat,
          .features = {{"height", "keep low", "get high"},
                       {"spin", "turn over forwards", "turn over backwards"},
                       {"speed", "go backwards", "go forwards"},
                       {"upright", "be upside down", "stay upright"},
                       {"effort", "spare its joints", "work its joints"}},
          .is_expensive = true,
          .events = {{"fallen", "does not fall", "falls over", 0.7F}},
          .attributes = make_hopper_attributes(),
          .visible_differences = {0.25F, 0.1F, 0.35F, 0.4F, 0.4F}};
}

class HopperTask final : public PreferenceTask {
 public:
  using PreferenceTask::PreferenceTask;

  void accumulate_features(int /*step*/, const Batch& states, Batch& feature_sums) const override {
    constexpr float kStepWeight = 1.F / kStepCount;
    for (int q = 0; q < states.get_packet_count(); ++q) {
      const Float4 pitch = states.packet_at(kPitch, q);
      Float4 squares{};
      for (int row = kHipVelocity; row < kFallen; ++row)
        squares += states.packet_at(row, q) * states.packet_at(row, q);
      feature_sums.packet_at(0, q) +=
          kStepWeight * 6 * (states.packet_at(kHeight, q) - kStandingHeight);
      feature_sums.packet_at(1, q) += kStepWeight * 6 * clamp(-pitch / kTwoPi, -1, 1);
      feature_sums.packet_at(2, q) += kStepWeight * 4 * tanh(states.packet_at(kSpeed, q) / 2);
      feature_sums.packet_at(3, q) +=
          kStepWeight * 3 * (states.packet_at(kFallen, q) > 0.5F ? splat(-1) : sincos(pitch).cos);
      feature_sums.packet_at(4, q) += kStepWeight * squares / 80;
    }
  }

  void compute_attributes(int /*step*/, const Batch& states, Batch& values) const override {
    for (int row = 0; const int variable : {kFallen, kX, kHeight, kPitch, kHip, kHip + 1, kSpeed})
      values.copy_row(row++, states, variable);
  }
};

constexpr const char* kNumpyFeatures = R"(def features(states):
    _, height, pitch, _, _, _, speed, *_, fallen = np.moveaxis(states, -1, 0)
    spin = np.clip(-pitch / (2 * np.pi), -1, 1)
    upright = np.where(fallen > 0.5, -1, np.cos(pitch))
    effort = (states[..., 9:12] ** 2).sum(-1) / 80
    return np.stack([6 * (height - 0.875), 6 * spin, 4 * np.tanh(speed / 2), 3 * upright, effort], -1)
)";

class Hopper final : public Environment {
 public:
  explicit Hopper(ArticulatedBody body)
      : Environment(
            {.preference_task =
                 std::make_shared<HopperTask>(make_hopper_spec(), make_hopper_task_config(body)),
             .agent_noun = "hopper",
             .episode_noun = "move",
             .reward_presets = {{"backflip", "do a backflip", {0.3, 0.8, 0, 0.5, -0.1}},
                                {"forwards", "hop forwards", {0.3, 0, 0.6, 0.7, 0}},
                                {"backwards", "hop backwards", {0.3, 0, -0.6, 0.7, 0}}},
             .action_bindings = {{"Lean back", "ArrowLeft", 0, -0.6},
                                 {"Lean forwards", "ArrowRight", 0, 0.6},
                                 {"Stretch", "ArrowUp", 1, 1},
                                 {"Crouch", "ArrowDown", 1, -0.6}},
             .reward_map_bounds = {-3, 0, 3, 2.5F},
             .numpy_features = kNumpyFeatures,
             .numpy_attributes =
                 "def attributes(states):\n    return states[..., [12, 0, 1, 2, 3, 4, 6]]\n"}),
        body_(std::move(body)) {}

  // Landings are sensitive to rounding. States are therefore rounded to float as in a Batch, and
  // actions are quantized as in an encoded clip, so that the planned, displayed and stored
  // trajectories are identical.
  [[nodiscard]] StepResult step(const Eigen::VectorXd& state, const Eigen::VectorXd& action,
                                Random& /*random*/) const override {
    Eigen::VectorXd next_state = state.cast<float>().cast<double>();
    simulation_.advance(next_state.head(kFallen), quantize_controls(action.cast<float>()),
                        kSubsteps);
    if (touches_floor(next_state, {{0, &Limb::from}, {0, &Limb::to}, {1, &Limb::to}}))
      next_state[kFallen] = 1;
    return {next_state.cast<float>().cast<double>()};
  }

  [[nodiscard]] bool is_unsafe(const Trajectory& clip) const override {
    return clip.states(kFallen, kStepCount) > 0.5;
  }

  [[nodiscard]] Scene render(const Eigen::MatrixXd& states,
                             const std::string& color) const override {
    const auto top = static_cast<float>(states.row(kHeight).maxCoeff());
    Scene scene = render_body(body_, states, color, std::max(2.6F, top + 0.8F));
    scene.actors.back().trail = true;
    scene.seconds = 1.5 * kStepCount * kTimeStep;  // slow motion
    scene.caption = describe_clip(states);
    scene.framed = true;
    return scene;
  }

  [[nodiscard]] Scene render_overview(std::span<const Trajectory> clips) const override {
    const Box& bounds = get_info().reward_map_bounds;
    Scene scene = render_floor(bounds[0], bounds[2]);
    for (const Trajectory& clip : clips) {
      const std::vector<Sprite> limbs = render_clip(clip, "agent").actors;
      if (&clip == &clips.back()) {
        scene.actors.insert(scene.actors.end(), limbs.begin(), limbs.end());
      } else {
        scene.actors.push_back({"trail", {}, limbs.back().poses});
      }
    }
    scene.camera = {bounds};
    return scene;
  }

 private:
  using LimbEnd = std::pair<int, std::array<double, 2> Limb::*>;  // limb index and endpoint

  [[nodiscard]] bool touches_floor(const Eigen::VectorXd& state,
                                   std::initializer_list<LimbEnd> ends) const {
    const ForwardKinematics kinematics(body_, &state[kPitch], &state[kHipVelocity - 1]);
    return std::ranges::any_of(ends, [&](const LimbEnd& end) {
      const Limb& limb = body_.limbs[end.first];
      return state[kHeight] + kinematics.transform_point(end.first, limb.*end.second).z <
             limb.radius + kContactMargin;
    });
  }

  [[nodiscard]] std::string describe_clip(const Eigen::MatrixXd& states) const {
    const auto has_flipped = [](const Eigen::VectorXd& state) {
      return std::fabs(state[kPitch]) > 0.875 * kTwoPi;
    };
    const Eigen::VectorXd last = states.rightCols(1);
    std::string text = "Ends where it began";
    if (std::fabs(last[kX]) > 0.3)
      text = "Goes " + format_fixed(std::fabs(last[kX]), 1) +
             (last[kX] > 0 ? " m forwards" : " m backwards");
    if (has_flipped(last)) text += last[kPitch] < 0 ? ", flips backwards" : ", flips forwards";
    if (last[kFallen] > 0.5) return text + ", falls";
    if (std::cos(last[kPitch]) < 0.7) return text;
    if (!has_flipped(last)) return text + ", keeps upright";
    for (const auto& state : states.colwise()) {
      if (has_flipped(state) && touches_floor(state, {{3, &Limb::from}, {3, &Limb::to}}))
        return text + ", lands";
    }
    return text;
  }

  ArticulatedBody body_;
  MujocoSimulation simulation_{body_.to_mjcf()};
};

}  // namespace

std::unique_ptr<Environment> make_hopper(const EnvironmentOptions& /*options*/) {
  return std::make_unique<Hopper>(make_hopper_body());
}

}  // namespace unfog
