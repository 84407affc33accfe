#include <algorithm>

#include "core/string_utils.h"
#include "labs/common/command.h"
#include "labs/common/lecture_labs.h"
#include "labs/imitation/imitation_trial.h"

namespace unfog {
namespace {

enum class Command : std::uint8_t { kAddAction, kSetPreferences };
constexpr std::array<CommandName<Command>, 2> kCommands{
    {{Command::kAddAction, "walk"}, {Command::kSetPreferences, "preferred"}}};

std::string append_item(const std::string& list, const std::string& item) {
  return list.empty() ? item : list + "," + item;
}

void add_demonstration_controls(const ImitationConfig& config,
                                const ImitationGridWorld& environment, View& view) {
  const std::string& partial_actions = config.partial_actions;
  TabularTrajectory trajectory =
      partial_actions.empty() ? TabularTrajectory() : environment.roll_out(partial_actions);
  trajectory.resize(partial_actions.size());
  Scene& scene =
      *view.stage.insert(view.stage.begin(), environment.build_scene({trajectory}, "ink"));
  scene.title = "You";
  scene.caption = "Walk to the yellow goal. " +
                  format_count(std::ssize(config.user_demonstrations), "walk") + " shown so far.";
  scene.seconds = 0;
  view.controls.push_back({"Walk",
                           {{"Up", "nudge", "walk", "N", true, false, "ArrowUp"},
                            {"Down", "nudge", "walk", "S", true, false, "ArrowDown"},
                            {"Left", "nudge", "walk", "W", true, false, "ArrowLeft"},
                            {"Right", "nudge", "walk", "E", true, false, "ArrowRight"}}});
}

void add_comparison_controls(const ImitationConfig& config, const ImitationGridWorld& environment,
                             View& view) {
  const std::string& answers = config.preferences_text;
  const auto answer_count = std::ssize(split_string(answers, ","));
  const auto [left, right] =
      sample_comparison_pair(
          environment,
          fit_behaviour_cloning(
              collect_demonstrations(config, environment, Random(config.seed, "shown")),
              environment.get_grid_world().get_topology().get_state_count()),
          Random(config.seed, "pair", answer_count))
          .clips;
  view.stage.insert(view.stage.begin(), {environment.build_scene({left}, "ink"),
                                         environment.build_scene({right}, "ink")});
  view.stage[0].title = "First walk";
  view.stage[1].title = "Second walk";
  view.stage[0].caption = view.stage[1].caption =
      "Which is better? " + format_count(answer_count, "answer") + " so far.";
  const auto encode_preference = [&](const TabularTrajectory& better,
                                     const TabularTrajectory& worse) {
    return append_item(answers, encode_actions(better) + "-" + encode_actions(worse));
  };
  view.controls.push_back({"",
                           {{"First is better", "nudge", "preferred",
                             encode_preference(left, right), true, false, "ArrowLeft"},
                            {"Second is better", "nudge", "preferred",
                             encode_preference(right, left), true, false, "ArrowRight"}}});
}

void extend_view(const ImitationConfig& config, const std::vector<ControlGroup>& setting_controls,
                 View& view) {
  const ImitationGridWorld environment("nothing");
  if (config.user_mode == "demonstrate") add_demonstration_controls(config, environment, view);
  if (config.user_mode == "compare") add_comparison_controls(config, environment, view);
  view.controls.insert(view.controls.end(), setting_controls.begin(), setting_controls.end());
}

// A demonstration ends at the goal or at the horizon.
Assignments on_command(const ImitationConfig& config, const std::string& name,
                       const std::string& value) {
  if (parse_command(kCommands, name) == Command::kSetPreferences) return {{"preferred", value}};
  const ImitationGridWorld environment("nothing");
  const std::string action_letters = config.partial_actions + value;
  const bool is_done =
      action_letters.size() == ImitationGridWorld::kHorizon ||
      environment.get_reward()[environment.roll_out(action_letters)[action_letters.size() - 1]
                                   .next_state] > 0;
  return is_done ? Assignments{{"walking", ""},
                               {"shown", append_item(config.demonstrations_text, action_letters)}}
                 : Assignments{{"walking", action_letters}};
}

LectureSpec make_spec(const Settings& settings) {
  const ImitationConfig config(settings);
  const std::vector setting_controls{make_choice_controls(settings, "moved"),
                                     make_choice_controls(settings, "you")};
  const bool has_user_data = !config.demonstrations_text.empty() ||
                             !config.preferences_text.empty() || config.user_mode != "watch";
  return {.headline = "Copy the moves, or learn the reason?",
          .note =
              "All are taught in one park, where the teacher goes round the mud. Move the start or "
              "a wall: a policy breaks, and a reward can be planned for again. Scores are by the "
              "simulated teacher's reward.",
          .methods = {{"cloning", "Cloning"},
                      {"cloning-rl", "Cloning, then RL"},
                      {"dpo", "DPO"},
                      {"inverse-rl", "Inverse RL"},
                      {"reward", "Reward learning"}},
          .create_trial = make_imitation_trial_factory(config),
          .trial_seconds = 0.02,
          .scene_count = 5,
          .display_seconds = 0,
          .default_seed_count = has_user_data ? 1 : 16,
          .extend_view = std::bind_front(extend_view, config, setting_controls),
          .on_command = std::bind_front(on_command, config)};
}

}  // namespace

LabDescriptor make_imitation_descriptor() {
  return make_lecture_lab(
      {.name = "imitation",
       .title = "Imitation",
       .guide = "Cloning and DPO learn what to do. Inverse RL and reward learning learn what is "
                "wanted, and then plan. "
                "Each has something to show where it was taught. Only a reward carries over to a "
                "changed "
                "world, and it needs the right features and a model.",
       .settings =
           {make_choice_setting("moved", "What has moved",
                                "The change to the displayed environment. Every score is reported.",
                                {"nothing", "start", "walls"}),
            make_choice_setting(
                "you", "You", "Your demonstrations or comparisons replace the simulated teacher's.",
                {"watch", "demonstrate", "compare"}),
            make_integer_setting("demonstrations", "Demonstrations", "By the simulated teacher.",
                                 10, 1, 1000),
            make_integer_setting("comparisons", "Comparisons", "By the simulated teacher.", 60, 1,
                                 300),
            make_text_setting("shown", "Your walks",
                              "Joined by commas, each in the letters N, E, S and W."),
            make_text_setting("walking", "Your walk so far", "The one that is not finished."),
            make_text_setting("preferred", "Your answers",
                              "Joined by commas, each as the better walk, a dash, and the worse.")},
       .presets = {{"walls", "A wall moves", {{"moved", "walls"}}},
                   {"demonstrate", "Show them", {{"you", "demonstrate"}}},
                   {"compare", "Judge their walks", {{"you", "compare"}}}}},
      {"cloning", "cloning-rl", "dpo", "inverse-rl", "reward"}, make_spec);
}

}  // namespace unfog
