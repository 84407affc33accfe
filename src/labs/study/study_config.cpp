#include "labs/study/study_config.h"

#include "labs/study/study_identity.h"

namespace unfog {
namespace {

std::shared_ptr<const ClipSet> resolve_user_clips(Record& record, const LabContext& context) {
  const std::shared_ptr<const ClipSet>& clips = context.clips;
  const bool is_participant_record = is_participant(record);
  if (clips && clips->is_published && !is_participant_record) return nullptr;
  const bool can_adopt_clips = record.settings.get_string("clips").empty() ||
                               (context.has_new_clips && !is_participant_record);
  if (clips && record.answers.empty() && can_adopt_clips)
    record.settings.assign({{"clips", clips->fingerprint}});
  if (clips && clips->fingerprint == record.settings.get_string("clips")) return clips;
  if (!context.has_new_clips) return nullptr;
  throw InputError(ErrorCode::kInvalidData,
                   is_participant_record
                       ? "These are not the study's clips."
                       : "These are not the clips that the answers were given on. To label "
                         "them, press Reset first.");
}

}  // namespace

StudyConfig::StudyConfig(const Record& record)
    : reward(record.settings.get_string("reward")),
      query_rule(record.settings.get_string("query")),
      seed(record.settings.get_int64("seed")) {
  if (record.lab == "label") return;
  task = record.settings.get_string("task");
  instructions = record.settings.get_string("instructions");
  question_count = record.settings.get_int("questions");
  repeat_count = record.settings.get_int("repeats");
  has_fixed_pairs = record.settings.get_string("pairs") == "fixed";
  if (repeat_count <= question_count) return;
  throw InputError(ErrorCode::kInvalidSetting, "repeats is " + std::to_string(repeat_count) +
                                                   "; expected at most questions, which is " +
                                                   std::to_string(question_count) + ".");
}

std::optional<ClipDataset> load_dataset(const StudyConfig& config, Record& record,
                                        const LabContext& context) {
  std::optional<ClipDataset> dataset;
  if (config.task != kOwnClips) {
    reject_column_settings(record.settings, config.task);
    dataset.emplace(config.task).generate_clips(config.seed);
  } else if (const auto clips = resolve_user_clips(record, context)) {
    dataset.emplace(clips, record);
  }
  return dataset;
}

}  // namespace unfog
