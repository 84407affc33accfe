#include "labs/study/submission_filter.h"

#include <algorithm>
#include <map>
#include <set>

#include "labs/study/answer_merging.h"
#include "labs/study/study_identity.h"

namespace unfog {
namespace {

using RejectionReasons = std::map<int, std::string>;  // by submission index

std::string get_task(const Record& record) {
  return record.lab == "label" ? kOwnClips : record.settings.get_string("task");
}

// Empty for a table of labels, and for a record that can be pooled.
std::string get_rejection_reason(const Submission& submission) {
  if (!submission.labels.empty()) return "";
  if (!submission.record)
    return submission.error.empty() ? "It holds no labels." : submission.error;
  const Record& record = *submission.record;
  if (record.lab != "study" && record.lab != "label" && record.lab != "teach")
    return "It is from the lab " + record.lab + ", which asks no questions.";
  // A result whose answers were all undone still retracts an earlier one.
  return record.answers.empty() && record.revision == 0
             ? "It holds no answers. It may be the invitation, and not the result."
             : "";
}

bool uses_clips(const Record& record, const ClipSet* clips) {
  return clips != nullptr && get_task(record) == kOwnClips &&
         record.settings.get_string("clips") == clips->fingerprint;
}

// A record of the study to pool, or null. Without `study_id`, studies on the given clips come
// first, and then the one with the most participants.
const Record* select_study(const std::vector<const Record*>& records, const ClipSet* clips,
                           const std::string& study_id) {
  if (!study_id.empty()) {
    const auto match = std::ranges::find_if(
        records, [&](const Record* record) { return matches_study_id(*record, study_id); });
    return match == records.end() ? nullptr : *match;
  }
  std::map<std::string, std::set<std::string>> participants;  // by design id
  const Record* best = nullptr;
  std::pair<bool, std::size_t> best_score;
  for (const Record* record : records) {
    // Without an id, the time of the first answer keeps copies from counting.
    std::set<std::string>& ids = participants[compute_design_id(*record)];
    const int time = record->answers.empty() ? 0 : record->answers[0].milliseconds;
    ids.insert(record->participant.empty() ? std::to_string(time > 0 ? time : -std::ssize(ids))
                                           : record->participant);
    const std::pair score(uses_clips(*record, clips), ids.size());
    if (score <= best_score) continue;
    best_score = score;
    best = record;
  }
  return best;
}

// Version 1 results of one study have different ids if their instructions differ.
std::string find_commonest_id(const std::vector<const Record*>& records, const Record& reference) {
  const std::string design_id = compute_design_id(reference);
  std::map<std::string, int> counts;
  std::string best;
  for (const Record* record : records) {
    if (compute_design_id(*record) != design_id) continue;
    const std::string id = compute_study_id(*record);
    if (++counts[id] > counts[best]) best = id;
  }
  return best;
}

void reject_other_studies(const SubmissionSet& submissions, const Record* reference,
                          const std::string& study_id, RejectionReasons& reasons) {
  const std::string design_id = reference != nullptr ? compute_design_id(*reference) : "";
  for (int index = 0; index < std::ssize(submissions); ++index) {
    const std::optional<Record>& record = submissions[index].record;
    if (!record || reasons.contains(index) || compute_design_id(*record) == design_id) continue;
    reasons[index] = "It is from another study: " +
                     (reference != nullptr ? describe_design_difference(*record, *reference)
                                           : "its id is " + compute_study_id(*record) + ", not " +
                                                 quote_text(study_id)) +
                     ".";
  }
}

// A table cannot name the clips of a task. One that only repeats the results is Pool's own export.
void reject_tables(const SubmissionSet& submissions, const std::string& task,
                   RejectionReasons& reasons) {
  if (std::ranges::all_of(submissions,
                          [](const Submission& submission) { return submission.labels.empty(); }))
    return;
  const auto make_key = [](const Answer& answer) {
    return std::pair(answer.choice, std::min(answer.milliseconds, kMaxExportedMilliseconds));
  };
  std::set<std::string> participants;
  std::set<std::pair<Choice, int>> answers;
  for (const Submission& submission : submissions) {
    if (!submission.record) continue;
    participants.insert(submission.record->participant);
    for (const Answer& answer : submission.record->answers) answers.insert(make_key(answer));
  }
  for (int index = 0; index < std::ssize(submissions); ++index) {
    const auto is_repeated = [&](const LabelRow& row) {
      if (row.id) return participants.contains(row.id->participant);
      return (submissions[index].is_export || row.answer.milliseconds > 0) &&
             answers.contains(make_key(row.answer));
    };
    if (submissions[index].labels.empty()) continue;
    if (!std::ranges::all_of(submissions[index].labels, is_repeated)) {
      throw InputError(ErrorCode::kInvalidData,
                       "The table of labels " + quote_text(submissions[index].source) +
                           " cannot be pooled with results on the task " + task + ".");
    }
    reasons[index] = "Its answers are all in the results, and count once.";
  }
}

std::vector<AnswerBatch> make_batches(const SubmissionSet& submissions, ClipDataset& dataset,
                                      RejectionReasons& reasons) {
  std::vector<AnswerBatch> batches;
  for (int index = 0; index < std::ssize(submissions); ++index) {
    if (reasons.contains(index)) continue;
    if (!submissions[index].record) {
      for (AnswerBatch& batch : make_table_batches(submissions, index, dataset))
        batches.push_back(std::move(batch));
      continue;
    }
    try {
      const Record& record = *submissions[index].record;
      if (dataset.get_environment() != nullptr)
        check_environment_version(record, *dataset.get_environment());
      batches.push_back(make_record_batch(submissions, index, dataset));
      if (record.answers.empty()) reasons[index] = "It holds no answers: all were undone.";
    } catch (const InputError& error) {
      reasons[index] = error.what();
    }
  }
  return batches;
}

// Sets either `dataset` or `missing_clips`.
void create_dataset(const Record* reference, const std::shared_ptr<const ClipSet>& clips,
                    const Record& pool_record, FilteredSubmissions& filtered) {
  if (filtered.task != kOwnClips) {
    reject_column_settings(pool_record.settings, filtered.task);
    filtered.dataset.emplace(filtered.task);
  } else if (!clips) {
    filtered.missing_clips = "The clips that these answers were given on are needed too.";
  } else if (reference != nullptr && !uses_clips(*reference, clips.get())) {
    filtered.missing_clips = "The clips that these answers were given on have the fingerprint " +
                             quote_text(reference->settings.get_string("clips")) + ", not " +
                             quote_text(clips->fingerprint) +
                             ". Give the whole table that the study was made from.";
  } else {
    filtered.dataset.emplace(clips, pool_record);
  }
}

}  // namespace

FilteredSubmissions filter_submissions(const SubmissionSet& submissions,
                                       const std::shared_ptr<const ClipSet>& clips,
                                       const Record& pool_record) {
  FilteredSubmissions filtered{.study = pool_record.settings.get_string("study")};
  RejectionReasons reasons;
  std::vector<const Record*> records;
  for (int index = 0; index < std::ssize(submissions); ++index) {
    if (std::string reason = get_rejection_reason(submissions[index]); !reason.empty()) {
      reasons[index] = std::move(reason);
    } else if (submissions[index].record) {
      records.push_back(&*submissions[index].record);
    }
  }
  const Record* const reference = select_study(records, clips.get(), filtered.study);
  reject_other_studies(submissions, reference, filtered.study, reasons);
  if (reference != nullptr) filtered.task = get_task(*reference);
  if (filtered.study.empty() && reference != nullptr)
    filtered.study = find_commonest_id(records, *reference);

  if (reasons.size() < submissions.size()) create_dataset(reference, clips, pool_record, filtered);
  if (filtered.dataset) {
    if (filtered.task != kOwnClips) reject_tables(submissions, filtered.task, reasons);
    MergedAnswers merged =
        merge_batches(submissions, make_batches(submissions, *filtered.dataset, reasons));
    if (merged.preferences.labels.size() > kMaxPooledAnswers)
      throw InputError(ErrorCode::kLimitExceeded,
                       "There are more than the limit of 200,000 answers.");
    reasons.merge(merged.redundant_submissions);
    filtered.preferences = std::move(merged.preferences);
    filtered.warnings = std::move(merged.warnings);
    filtered.preferences.labels.empty() ? filtered.dataset.reset() : filtered.dataset->finalize();
  }
  for (const auto& [index, reason] : reasons)
    filtered.rejected.push_back({submissions[index].source, reason});
  return filtered;
}

}  // namespace unfog
