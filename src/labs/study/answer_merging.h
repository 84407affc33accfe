// Merges submissions into one preference dataset in which each answer counts once, for the correct
// labeller.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "labs/study/answer_batch.h"
#include "labs/study/clip_dataset.h"

namespace unfog {

// Both throw InputError for an answer whose clips are not in `dataset`.
AnswerBatch make_record_batch(const SubmissionSet& submissions, int submission_index,
                              ClipDataset& dataset);
std::vector<AnswerBatch> make_table_batches(const SubmissionSet& submissions, int submission_index,
                                            ClipDataset& dataset);

struct MergedAnswers {
  PreferenceDataset preferences;
  std::map<int, std::string> redundant_submissions;  // the reason, by submission index
  std::vector<std::string> warnings;
};

// `batches` must be in the order of their submissions.
MergedAnswers merge_batches(const SubmissionSet& submissions, std::vector<AnswerBatch> batches);

// The labeller's name in a Study or Label record's own exports.
std::string get_export_name(const Record& record);

}  // namespace unfog
