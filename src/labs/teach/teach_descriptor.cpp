#include "labs/teach/teach_descriptor.h"

#include "labs/teach/teach_lab.h"
#include "preferences/pretraining.h"

namespace unfog {
namespace {

// A human's answers describe clips, and stay valid under other settings. A simulated teacher's
// answers are regenerated.
bool should_keep_answers(const Record& record, const Settings& changed) {
  const auto is_unchanged = [&](const std::string& name) {
    return record.settings.get_value(name) == changed.get_value(name);
  };
  return changed.get_string("teacher") == kHuman && is_unchanged("teacher") && is_unchanged("task");
}

std::vector<Setting> make_settings() {
  Setting task = make_choice_setting("task", "Task", "The environment to act in.",
                                     get_preference_environment_names());
  task.always_in_links = true;
  std::vector<std::string> teachers = get_teacher_names();
  teachers.emplace(teachers.begin(), kHuman);
  return {
      task,
      make_seed_setting(),
      make_choice_setting("model", "World model",
                          "Networks or equations learned by exploring, or the true simulator. The "
                          "hopper always takes the simulator.",
                          {"neural", "symbolic", "simulator"}),
      make_choice_setting("explorer", "Explorer",
                          "Plans to go where the ensemble disagrees, acts at random, or is one of "
                          "Explore's actor-critics.",
                          get_explorer_method_names()),
      make_choice_setting(
          "reward", "Reward model",
          "Goals and common sense on top of the task's features, weights on the features alone, or "
          "an ensemble of networks. auto is hybrid where the task has named features and there are "
          "no distractors.",
          {"auto", "hybrid", "linear", "neural"}),
      make_choice_setting(
          "pretraining", "Pretraining",
          "How reward networks learn their inputs from exploring, before any answer.",
          get_pretraining_names()),
      {.name = "distractors",
       .label = "Distractors",
       .help = "Dimensions of noise that are added to what reward networks observe.",
       .default_value = std::int64_t{0},
       .high = 100},
      make_choice_setting("query", "Questions", "The rule that picks each pair.",
                          get_query_rules()),
      make_choice_setting(
          "clips", "Clips",
          "Imagined in the world model, acted out in the real world, or the agent's "
          "own latest episode beside the last clip that was preferred.",
          {"imagined", "acted", "episodes"}),
      {.name = "pessimism",
       .label = "Pessimism",
       .help = "Deviations of the learned return that the planner takes off it.",
       .default_value = 0.0,
       .high = 10},
      make_number_setting("bonus", "Reward exploration",
                          "Deviations of the learned return that the planner adds to it.", 0, 0,
                          10),
      make_number_setting(
          "selection", "Selection",
          "A linear reward leaves out an answer whose width is below this, as DS-OFUL does.", 0, 0,
          1),
      {.name = "map",
       .label = "Garden",
       .help = "Rows joined by /, of p path, l lawn, f flowers, w water, t trees, h person and . "
               "soil. If empty, the usual garden.",
       .default_value = ""},
      make_choice_setting("teacher", "Teacher", "A person, or one of the simulated teachers.",
                          teachers),
      add_dependencies(
          {"task"},
          make_text_setting("teacher.goal", "Teacher's goal",
                            "The true reward, as the name of one of the task's suggestions.")),
      {.name = "teacher.weights",
       .label = "Teacher's weights",
       .help = "The true reward: a number for each feature, scaled to length 1. With neither this "
               "nor a goal, a simulated teacher's comes from the seed.",
       .default_value = std::vector<double>(),
       .low = -1e6,
       .high = 1e6,
       .depends_on = {"task"}},
      make_number_setting(
          "teacher.hidden", "Teacher's hidden taste",
          "The weight of a feature that the learner lacks. At 1 it matters as much as "
          "all the rest.",
          0, 0, 10),
      {.name = "answers",
       .label = "Simulated answers",
       .help = "How many questions a simulated teacher is asked.",
       .default_value = std::int64_t{20},
       .high = kMaxAnswers}};
}

}  // namespace

const LabDescriptor& get_teach_descriptor() {
  static const LabDescriptor kTeach{
      .name = "teach",
      .title = "Teach",
      .guide =
          "The agent first explores with no reward and learns how it moves. Then it imagines "
          "two things that you might want, and asks which is better. Watch its beliefs narrow with "
          "each "
          "answer, and its own behaviour follow. Ten to twenty answers go a long way.",
      .settings = make_settings(),
      .presets = {{"you", "Teach a car", {}},
                  {"traffic", "Teach a car in traffic", {{"task", "traffic"}}},
                  {"garden", "Teach a garden rover", {{"task", "garden"}}},
                  {"pendulum", "Teach a pendulum", {{"task", "pendulum"}}},
                  {"cartpole", "Teach a cart", {{"task", "cartpole"}}},
                  {"hopper", "Teach a hopper", {{"task", "hopper"}}},
                  {"weak", "Watch a noisy teacher", {{"teacher", "weak"}}},
                  {"trick",
                   "Watch a trick taught",
                   {{"task", "pendulum"},
                    {"teacher", "oracle"},
                    {"teacher.goal", "hold"},
                    {"answers", "40"}}},
                  {"backflip",
                   "Watch a backflip taught",
                   {{"task", "hopper"},
                    {"reward", "linear"},
                    {"teacher", "weak"},
                    {"teacher.goal", "backflip"}}}},
      .create =
          [](Record record, const LabContext& context) {
            return std::make_unique<TeachLab>(
                std::move(record), context.is_interactive ? RunMode::kInteractive : RunMode::kBatch,
                dynamic_cast<const TeachLab*>(context.previous_lab));
          },
      .can_keep_events = should_keep_answers,
      .format_version = kTeachFormatVersion,
      .has_versioned_defaults = true};
  return kTeach;
}

}  // namespace unfog
