#include "labs/study/labs.h"

#include "labs/study/clip_dataset.h"
#include "labs/study/study_identity.h"
#include "preferences/acquisition.h"

namespace unfog {
namespace {

Setting make_reward_setting() {
  return make_choice_setting("reward", "Reward model",
                             "Weights on the features, or a network on each step. auto is linear, "
                             "unless a task has no hand-made features.",
                             {"auto", "linear", "neural"});
}

Setting make_query_setting(const char* help) {
  std::vector<std::string> rules = get_query_rules();
  std::iter_swap(rules.begin(), std::ranges::find(rules, "information"));  // the default
  return make_choice_setting("query", "Query rule", help, rules);
}

Setting make_name_setting() {
  return make_text_setting("name", "Labeller",
                           "Names whoever answers, in results and exports. It may be empty.");
}

Setting make_clips_setting() {
  return make_text_setting("clips", "Clips",
                           "The fingerprint of your own clips, which Unfog fills in.");
}

std::vector<Setting> make_study_settings() {
  std::vector<std::string> tasks = get_preference_environment_names();
  tasks.emplace_back(kOwnClips);
  return {
      make_choice_setting("role", "Role", "Whose side of the study this is.",
                          {"organiser", "participant"}),
      make_choice_setting("task", "Task", "One of Teach's, or clips of your own.", tasks),
      make_integer_setting("questions", "Questions",
                           "How many pairs each person is shown, before any repeats.", 20, 1, 1000),
      make_choice_setting("pairs", "Pairs",
                          "The same for everyone, or those that tell most about each person.",
                          {"fixed", "adaptive"}),
      make_query_setting("The rule that picks each adaptive pair."),
      make_integer_setting("repeats", "Repeats",
                           "Pairs that come again with their sides swapped, to check attention.", 2,
                           0, 1000),
      make_text_setting("instructions", "Instructions", "What participants read first."),
      make_reward_setting(),
      make_seed_setting(),
      make_name_setting(),
      add_dependencies({"task"}, make_features_setting()),
      add_dependencies({"task"}, make_ignore_setting()),
      add_dependencies({"task"}, make_clips_setting())};
}

}  // namespace

const LabDescriptor& get_study_descriptor() {
  static const LabDescriptor kStudy{
      .name = "study",
      .title = "Studies",
      .guide =
          "Ask real people which of two clips is better, with no server. Send them one link. Each "
          "hands back a link or a file, and you "
          "pool those into one reward. Fixed pairs show how far people agree, and adaptive ones "
          "learn more about each person.",
      .settings = make_study_settings(),
      .presets = {{"driver", "Set up a study", {}}},
      .create =
          [](Record record, const LabContext& context) {
            const auto make_lab =
                is_participant(record) ? make_participant_lab : make_study_setup_lab;
            return make_lab(std::move(record), context);
          },
      .inputs = {"clips"},
      .format_version = 2};
  return kStudy;
}

LabDescriptor make_label_descriptor() {
  return {.name = "label",
          .title = "Label",
          .family = "Studies",
          .guide =
              "Bring clips from your own environment, as a table of features with or without "
              "videos. Pick the better of each pair, "
              "and take the labels and the learned reward back into Python. Your files never leave "
              "this machine.",
          .settings = {make_reward_setting(), make_query_setting("The rule that picks each pair."),
                       make_seed_setting(), make_name_setting(), make_features_setting(),
                       make_ignore_setting(), make_clips_setting()},
          .presets = {{"own", "Label your own clips", {}}},
          .create = make_label_lab,
          .can_keep_events =
              [](const Record& record, const Settings& changed) {
                return changed.get_string("clips") == record.settings.get_string("clips");
              },
          .inputs = {"clips"},
          .format_version = 2};
}

LabDescriptor make_pool_descriptor() {
  return {.name = "pool",
          .title = "Pool",
          .family = "Studies",
          .guide =
              "Everyone's answers become one reward. Each labeller counts as far as they are "
              "reliable, so one who clicks at random "
              "counts for almost nothing. Accuracy is measured on pairs that the fit did not see.",
          .settings =
              {make_reward_setting(), make_seed_setting(),
               make_text_setting(
                   "study", "Study",
                   "The id of the study to pool. If empty, the one that most results are from."),
               make_integer_setting(
                   "simulated", "Simulated labellers",
                   "Pools this many in place of any results. A fifth click at random.", 0, 0, 1000),
               make_features_setting(), make_ignore_setting()},
          .presets = {{"results", "Pool results", {}},
                      {"simulated", "A simulated crowd", {{"simulated", "20"}}}},
          .create = make_aggregation_lab,
          .inputs = {"clips", "results", "labels"}};
}

}  // namespace unfog
