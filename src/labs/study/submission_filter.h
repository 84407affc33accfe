// Selects the study, clips and answers that Pool learns from, and gives the reason for each
// rejected submission.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "labs/study/clip_dataset.h"

namespace unfog {

struct RejectedSubmission {
  std::string source, reason;
};

struct FilteredSubmissions {
  std::string study;
  std::string task = kOwnClips;
  std::string missing_clips;           // why the clips are needed, if they are
  std::optional<ClipDataset> dataset;  // finalized; empty if there is nothing to pool
  PreferenceDataset preferences;
  std::vector<RejectedSubmission> rejected;
  std::vector<std::string> warnings;
};

// Without the setting `study` in `pool_record`, the study with the most participants is pooled.
// `clips` may be null. Throws InputError for a table of labels that does not match the clips.
FilteredSubmissions filter_submissions(const SubmissionSet& submissions,
                                       const std::shared_ptr<const ClipSet>& clips,
                                       const Record& pool_record);

}  // namespace unfog
