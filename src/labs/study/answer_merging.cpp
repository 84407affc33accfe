#include "labs/study/answer_merging.h"

#include <algorithm>
#include <set>

#include "core/case_folding.h"
#include "core/string_utils.h"
#include "math/hash.h"
#include "math/indices.h"

namespace unfog {
namespace {

constexpr const char* kAnonymous = "anonymous";

// Equal for names that differ in letter case or surrounding spaces, or as 7.0 and 007 do from 7.
std::string make_name_key(const std::string& name) {
  std::string key = fold_case(name);
  key.erase(0, key.find_first_not_of(' '));
  key.erase(key.find_last_not_of(' ') + 1);
  const std::size_t point = std::min(key.find('.'), key.size());
  const auto number = parse_integer<std::uint64_t>(std::string_view(key).substr(0, point));
  return number && key.find_first_not_of('0', point + 1) == std::string::npos
             ? std::to_string(*number)
             : key;
}

// Whether an export gave this name to an anonymous labeller. Two exports may give one such name to
// different people.
bool is_placeholder(const std::string& key) {
  const bool has_prefix =
      std::ranges::any_of(std::array{"anonymous (", "anonymous-p", "link "},
                          [&](const char* prefix) { return key.starts_with(prefix); });
  return key.empty() || key == kAnonymous || has_prefix ||
         std::ranges::any_of(std::array{", row ", ".csv", ".tsv", ".json", ".txt"},
                             [&](const char* part) { return key.contains(part); });
}

IndexLabel make_label(const Answer& answer, ClipDataset& dataset) {
  IndexLabel label = dataset.make_label(answer);
  label.milliseconds = std::min(label.milliseconds, kMaxExportedMilliseconds);
  return label;
}

// Originals precede exports. Then finished results, later revisions, records and longer batches
// come first. Of two equally long batches the later submission wins, unless they are identical.
std::vector<int> sort_by_priority(const std::vector<AnswerBatch>& batches) {
  std::map<std::uint64_t, int> first_by_content;
  std::vector<std::array<int, 6>> priorities;
  for (const AnswerBatch& batch : batches) {
    std::uint64_t content = 0;
    for (const BatchAnswer& answer : batch.answers) {
      const auto& [clips, choice, labeller, milliseconds] = answer.label;
      content +=
          Hash().add(clips).add(std::array{static_cast<int>(choice), milliseconds}).get_value();
    }
    const int first = first_by_content.emplace(content, batch.submission_index).first->second;
    priorities.push_back({batch.is_export ? 0 : 1, batch.is_final ? 1 : 0, batch.revision,
                          batch.is_record ? 1 : 0, batch.get_size(), first});
  }
  std::vector<int> order = make_indices(static_cast<int>(batches.size()));
  std::ranges::stable_sort(order, std::greater(), [&](int batch) { return priorities[batch]; });
  return order;
}

void merge_by_name(const std::vector<AnswerBatch>& batches, LabellerSets& labellers) {
  std::map<std::string, int> first_by_name;
  for (int index = 0; const AnswerBatch& batch : batches) {
    // A copy of someone's link in another person's form row does not make them one person.
    const bool uses_form_name =
        batch.name_key.empty() &&
        std::ranges::contains(batch.answers, AnswerStatus::kCounted, &BatchAnswer::status);
    const std::string& key = uses_form_name ? batch.form_key : batch.name_key;
    if (!key.empty()) labellers.merge(first_by_name.emplace(key, index).first->second, index);
    ++index;
  }
}

// In a table, one name is one labeller.
std::string make_unique_name(const std::string& name, std::map<std::string, int>& name_counts) {
  std::string unique = name;
  for (int& count = name_counts[make_name_key(name)]; count++ > 0;) {
    unique = name + " (" + std::to_string(count) + ")";
    if (name_counts[make_name_key(unique)]++ == 0) break;
  }
  return unique;
}

// Keeps the order of the submissions and of their rows.
PreferenceDataset build_preference_dataset(const std::vector<AnswerBatch>& batches,
                                           LabellerSets& labellers) {
  std::map<int, std::string> given_names;  // by root
  std::map<std::pair<int, int>, std::pair<int, const BatchAnswer*>> rows;
  for (int index = 0; const AnswerBatch& batch : batches) {
    if (!batch.name_key.empty())
      given_names.emplace(labellers.find_root(index), batch.display_name);
    for (const BatchAnswer& answer : batch.answers) {
      if (answer.status == AnswerStatus::kCounted)
        rows[{batch.submission_index, answer.row_index}] = {index, &answer};
    }
    ++index;
  }
  PreferenceDataset preferences;
  std::map<int, int> labeller_by_root;
  std::map<std::string, int> name_counts;
  for (const auto& [position, row] : rows) {
    const auto [batch, answer] = row;
    const int root = labellers.find_root(batch);
    const auto [labeller, is_new] = labeller_by_root.emplace(root, preferences.labellers.size());
    if (is_new) {
      const std::string& name =
          given_names.emplace(root, batches[batch].display_name).first->second;
      preferences.labellers.push_back(make_unique_name(name, name_counts));
    }
    preferences.labels.emplace_back(answer->label).labeller = labeller->second;
    preferences.answer_ids.push_back(answer->id);
  }
  return preferences;
}

std::string format_warning(const Submission& submission, const std::string& text) {
  return (submission.source.empty() ? "The labels" : submission.source) + ": " + text;
}

struct SubmissionSummary {
  int counted_count = 0, uncounted_count = 0, undone_count = 0, other_choice_count = 0;
  std::set<int> replacing_submissions;
};

std::string describe_uncounted_answers(const SubmissionSet& submissions, int index,
                                       const SubmissionSummary& summary) {
  const int first = *summary.replacing_submissions.begin();
  const auto other_count = std::ssize(summary.replacing_submissions) - 1;
  const std::string sources =
      submissions[first].source +
      (other_count > 0 ? " and " + format_count(other_count, "other source") : "");
  std::string text = summary.counted_count == 0 ? "Its answers are all in " + sources
                                                : std::to_string(summary.uncounted_count) +
                                                      " of its answers are also in " + sources;
  if (first == index && other_count == 0) text = "Some of its rows have the same answer_id";
  if (summary.undone_count > 0)
    text += ", apart from " + std::to_string(summary.undone_count) + " that the labeller undid";
  text += ", and count once.";
  if (summary.other_choice_count > 0) {
    text += " The choice differs in " + format_count(summary.other_choice_count, "answer") +
            ", and this source's is not used. If it is a correction, leave the other out.";
  }
  return text;
}

void report_uncounted_answers(const SubmissionSet& submissions,
                              const std::vector<AnswerBatch>& batches, MergedAnswers& merged) {
  std::map<int, SubmissionSummary> summaries;
  for (const AnswerBatch& batch : batches) {
    SubmissionSummary& summary = summaries[batch.submission_index];
    for (const BatchAnswer& answer : batch.answers) {
      if (answer.status == AnswerStatus::kCounted) {
        ++summary.counted_count;
        continue;
      }
      ++summary.uncounted_count;
      summary.undone_count += answer.status == AnswerStatus::kUndone ? 1 : 0;
      summary.other_choice_count += answer.has_other_choice ? 1 : 0;
      summary.replacing_submissions.insert(batches[answer.replacing_batch].submission_index);
    }
  }
  for (const auto& [index, summary] : summaries) {
    if (summary.uncounted_count == 0) continue;
    const std::string reason = describe_uncounted_answers(submissions, index, summary);
    if (summary.counted_count == 0) {
      merged.redundant_submissions[index] = reason;
    } else {
      merged.warnings.push_back(format_warning(submissions[index], reason));
    }
  }
}

// One name on several separate results is one person who took the study again, or a named
// invitation that was passed on.
void report_shared_names(const std::vector<AnswerBatch>& batches, MergedAnswers& merged) {
  std::map<std::string, std::pair<std::string, int>> result_counts;
  for (const AnswerBatch& batch : batches) {
    if (batch.is_study && !batch.name_key.empty() && !batch.answers.empty() &&
        batch.answers.back().status == AnswerStatus::kCounted)
      ++result_counts.try_emplace(batch.name_key, batch.display_name, 0).first->second.second;
  }
  for (const auto& [key, entry] : result_counts) {
    if (entry.second < 2) continue;
    merged.warnings.push_back(std::to_string(entry.second) + " separate results have the name " +
                              quote_text(entry.first) + ", and count as one labeller's.");
  }
}

}  // namespace

AnswerBatch make_record_batch(const SubmissionSet& submissions, int submission_index,
                              ClipDataset& dataset) {
  const Submission& submission = submissions[submission_index];
  const Record& record = *submission.record;
  const std::string name = record.lab == "teach" ? "" : record.settings.get_string("name");
  AnswerBatch batch{
      .submission_index = submission_index,
      .name_key = make_name_key(name),
      .form_key = make_name_key(submission.labeller),
      .display_name = submission.labeller.empty() ? submission.source : submission.labeller,
      .participant = record.participant,
      .revision = record.revision,
      .is_record = true,
      .is_study = record.lab == "study",
      .is_final = record.lab == "study" &&
                  std::ssize(record.answers) ==
                      record.settings.get_int("questions") + record.settings.get_int("repeats"),
      .is_editable = record.lab == "teach"};
  if (batch.name_key == kAnonymous) batch.name_key.clear();
  if (!batch.name_key.empty()) batch.display_name = name;
  for (const Answer& answer : record.answers) {
    const int index = batch.get_size();
    try {
      batch.answers.push_back(
          {make_label(answer, dataset), index, {record.participant, index, answer.revision}});
    } catch (const InputError& error) {
      throw InputError(ErrorCode::kInvalidRecord,
                       "Answer " + std::to_string(index + 1) + " cannot be used: " + error.what());
    }
  }
  return batch;
}

std::vector<AnswerBatch> make_table_batches(const SubmissionSet& submissions, int submission_index,
                                            ClipDataset& dataset) {
  const Submission& submission = submissions[submission_index];
  std::vector<AnswerBatch> batches;
  std::map<std::string, std::string> name_keys;
  std::map<std::pair<std::string, std::string>, std::size_t> batch_indices;
  for (int row_index = 0; const auto& [answer, optional_id] : submission.labels) {
    const AnswerId id = optional_id.value_or(AnswerId());
    const auto [name, is_new_name] = name_keys.try_emplace(answer.labeller);
    if (is_new_name) name->second = make_name_key(answer.labeller);
    const std::string& key = name->second;
    const auto [entry, is_new] = batch_indices.try_emplace({key, id.participant}, batches.size());
    if (is_new) {
      const std::string source = submission.source.empty() ? kAnonymous : submission.source;
      batches.push_back(
          {.submission_index = submission_index,
           .name_key = is_placeholder(key) ? "" : key,
           .display_name = key.empty() || key == kAnonymous ? source : answer.labeller,
           .participant = id.participant,
           .is_export = submission.is_export});
    }
    AnswerBatch& batch = batches[entry->second];
    batch.revision = std::max(batch.revision, id.revision);
    batch.answers.push_back({make_label(answer, dataset), row_index++, id});
  }
  return batches;
}

MergedAnswers merge_batches(const SubmissionSet& submissions, std::vector<AnswerBatch> batches) {
  const std::vector<int> order = sort_by_priority(batches);
  LabellerSets labellers(batches.size());
  deduplicate_by_id(batches, order, labellers);
  const auto possible_copies = deduplicate_by_content(batches, order, labellers);
  merge_by_name(batches, labellers);

  MergedAnswers merged{build_preference_dataset(batches, labellers)};
  for (const Submission& submission : submissions) {
    if (submission.unused_columns.empty()) continue;
    merged.warnings.push_back(format_warning(
        submission,
        "These columns are not used: " + join_names(submission.unused_columns, quote_text) + "."));
  }
  report_uncounted_answers(submissions, batches, merged);
  report_shared_names(batches, merged);
  for (const auto [original, copy] : possible_copies) {
    merged.warnings.push_back(batches[copy].display_name + " and " +
                              batches[original].display_name +
                              " agree on every answer of the shorter, and have no labeller or "
                              "times. They count as two people; leave one out if it is a copy.");
  }
  return merged;
}

std::string get_export_name(const Record& record) {
  const std::string& name = record.settings.get_string("name");
  if (!name.empty()) return name;
  return record.participant.empty() ? kAnonymous : kAnonymous + ("-" + record.participant);
}

}  // namespace unfog
