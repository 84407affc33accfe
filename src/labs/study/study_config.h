// The settings of Study and Label, parsed, and the clips that they select.
#pragma once

#include "labs/common/lab.h"
#include "labs/study/clip_dataset.h"

namespace unfog {

// The initial values are Label's: a study of a user's clips with as many questions as a record
// holds.
struct StudyConfig {
  // Throws InputError.
  explicit StudyConfig(const Record& record);

  [[nodiscard]] int get_total_question_count() const { return question_count + repeat_count; }

  std::string reward, query_rule;
  std::uint64_t seed;
  std::string task = kOwnClips;
  std::string instructions;
  int question_count = int{kMaxAnswers};
  int repeat_count = 0;
  bool has_fixed_pairs = false;
};

// Returns a task's generated clips, or the context's clips if they match `record`. The dataset is
// not finalized. A record without answers adopts the context's clips, unless it is a participant's.
// Throws InputError if newly supplied clips do not match.
std::optional<ClipDataset> load_dataset(const StudyConfig& config, Record& record,
                                        const LabContext& context);

}  // namespace unfog
