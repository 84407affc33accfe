#include <algorithm>

#include "envs/clip_codec.h"
#include "labs/teach/interactive_tool.h"

namespace unfog {
namespace {

constexpr float kEpisodeSeconds = 8;  // wall-clock duration
constexpr int kFramesPerStep = 4;     // display frames

// The user can change the action at every step. The trajectory's controls are the mean actions over
// each action-repeat interval, and its encoding stores the remainder as a residual.
class DemonstrationRecorder final : public InteractiveTool {
 public:
  explicit DemonstrationRecorder(const Environment& environment)
      : environment_(environment),
        task_(environment.get_task()),
        pressed_(environment.get_info().action_bindings.size()),
        states_(task_.initial_state.replicate(1, task_.get_step_count() + 1)),
        actions_(task_.get_action_dim(), task_.get_step_count()) {
    simulate_from(0);
  }

  [[nodiscard]] bool is_busy() const override { return is_started_ && !is_finished(); }

  float step() override {
    if (frame_ % kFramesPerStep == 0) simulate_from(frame_ / kFramesPerStep);
    ++frame_;
    return kEpisodeSeconds / static_cast<float>(kFramesPerStep * task_.get_step_count());
  }

  bool handle_command(const std::string& name, const std::string& value) override {
    const std::vector<ActionBinding>& bindings = environment_.get_info().action_bindings;
    const auto binding = std::ranges::find(bindings, name, &ActionBinding::label);
    if (binding == bindings.end()) return false;
    pressed_[binding - bindings.begin()] = value == "down";
    is_started_ = is_started_ || value == "down";
    return true;
  }

  void populate_view(View& view) const override {
    const EnvironmentInfo& info = environment_.get_info();
    Scene scene = environment_.render_clip(build_trajectory(), "agent");
    scene.title = "Your demonstration";
    ControlGroup bindings;
    ControlGroup exit_controls{
        .controls = {{"Cancel", "nudge", "cancel", "", true, false, "Escape"}}};
    if (is_finished()) {
      view.headline = "Is this what you want it to do?";
      view.note =
          "If you keep it, the " + info.agent_noun + " starts from it. Your answers refine it.";
      exit_controls.controls.insert(
          exit_controls.controls.begin(),
          {{"Keep it", "nudge", "keep"}, {"Try again", "nudge", "steer"}});
    } else {
      view.headline = "Show it what you want";
      view.note = "Hold the arrow keys or the buttons. It starts when you do, and lasts 8 seconds.";
      scene.seconds = 0;
      scene.still =
          static_cast<float>(frame_) / static_cast<float>(kFramesPerStep * task_.get_step_count());
      scene.caption = "The dots show where it is heading.";
      for (std::size_t i = 0; i < pressed_.size(); ++i) {
        const ActionBinding& binding = info.action_bindings[i];
        bindings.controls.push_back(
            {binding.label, "hold", binding.label, "", true, pressed_[i], binding.key});
      }
      view.tools = {bindings};
    }
    view.stage = {scene};
    view.tools.push_back(exit_controls);
  }

  [[nodiscard]] std::optional<Demonstration> get_demonstration() const override {
    if (!is_finished()) return {};
    return Demonstration{encode_clip(environment_, build_trajectory()),
                         environment_.get_info().map};
  }

 private:
  [[nodiscard]] bool is_finished() const {
    return frame_ == kFramesPerStep * task_.get_step_count();
  }

  // Simulates the rest of the episode with the currently pressed bindings.
  void simulate_from(int first_step) {
    Eigen::VectorXd action = Eigen::VectorXd::Zero(task_.get_action_dim());
    for (std::size_t i = 0; i < pressed_.size(); ++i) {
      const ActionBinding& binding = environment_.get_info().action_bindings[i];
      if (pressed_[i]) action[binding.action] += binding.value;
    }
    for (int step = first_step; step < task_.get_step_count(); ++step) {
      actions_.col(step) = action;
      Random noise(0, "demonstration", step);
      states_.col(step + 1) = environment_.step(states_.col(step), action, noise).state;
    }
  }

  [[nodiscard]] Trajectory build_trajectory() const {
    Trajectory clip{states_, Eigen::VectorXd::Zero(task_.get_action_sequence_size())};
    for (int step = 0; step < task_.get_step_count(); ++step)
      clip.actions.segment(task_.get_action_offset(step), task_.get_action_dim()) +=
          actions_.col(step) / task_.action_repeat;
    return clip;
  }

  const Environment& environment_;
  const PreferenceTask& task_;
  std::vector<bool> pressed_;
  bool is_started_ = false;
  int frame_ = 0;
  Eigen::MatrixXd states_, actions_;
};

}  // namespace

std::unique_ptr<InteractiveTool> make_demonstration_recorder(const Environment& environment) {
  return std::make_unique<DemonstrationRecorder>(environment);
}

}  // namespace unfog
