// Teach's settings, parsed. teach_descriptor.cpp documents each.
#pragma once

#include "core/preference_task.h"
#include "core/record.h"

namespace unfog {

// Version 2 made the hybrid reward and optimal clips the defaults.
inline constexpr int kTeachFormatVersion = 2;

enum class RewardKind : std::uint8_t { kHybrid, kLinear, kNeural };

struct TeachConfig {
  explicit TeachConfig(const Settings& settings, int version = kTeachFormatVersion)
      : task(settings.get_string("task")),
        map(settings.get_string("map")),
        model(settings.get_string("model")),
        explorer(settings.get_string("explorer")),
        reward(settings.get_string("reward")),
        pretraining(settings.get_string("pretraining")),
        query_rule(settings.get_string("query")),
        clip_source(settings.get_string("clips")),
        teacher(settings.get_string("teacher")),
        teacher_goal(settings.get_string("teacher.goal")),
        teacher_weights(settings.get_list("teacher.weights")),
        hidden_weight(settings.get_double("teacher.hidden")),
        pessimism(settings.get_double("pessimism") - settings.get_double("bonus")),
        selection_threshold(settings.get_double("selection")),
        seed(settings.get_int64("seed")),
        distractor_count(settings.get_int("distractors")),
        simulated_answer_count(settings.get_int("answers")),
        format_version(version),
        uses_real_clips(clip_source != "imagined") {}

  [[nodiscard]] RewardKind get_reward_kind(const PreferenceTask& task_definition) const {
    if (reward == "auto") {
      if (!task_definition.has_engineered_features || distractor_count > 0)
        return RewardKind::kNeural;
      return format_version == 1 ? RewardKind::kLinear : RewardKind::kHybrid;
    }
    if (reward == "hybrid") return RewardKind::kHybrid;
    return reward == "linear" ? RewardKind::kLinear : RewardKind::kNeural;
  }
  [[nodiscard]] bool uses_neural_reward(const PreferenceTask& task_definition) const {
    return get_reward_kind(task_definition) == RewardKind::kNeural;
  }

  // Whether queries come from `OptimalClips`, and not from `SynthesizedClips`.
  [[nodiscard]] bool uses_optimal_clips(const PreferenceTask& task_definition) const {
    const RewardKind kind = get_reward_kind(task_definition);
    return kind == RewardKind::kHybrid || (kind == RewardKind::kNeural && format_version > 1);
  }

  std::string task, map, model, explorer, reward, pretraining, query_rule, clip_source, teacher,
      teacher_goal;
  std::vector<double> teacher_weights;
  double hidden_weight;
  double pessimism;  // minus the exploration bonus
  double selection_threshold;
  std::uint64_t seed;
  int distractor_count, simulated_answer_count, format_version;
  bool uses_real_clips;
};

}  // namespace unfog
