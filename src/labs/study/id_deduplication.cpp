#include <algorithm>
#include <map>
#include <set>

#include "labs/study/answer_batch.h"

namespace unfog {
namespace {

bool is_same_answer(const IndexLabel& label, const IndexLabel& other) {
  const bool is_timed = label.milliseconds > 0 && other.milliseconds > 0;
  return label.clips == other.clips &&
         (is_timed ? label.milliseconds == other.milliseconds : label.choice == other.choice);
}

// Marks each answer that a later revision, at the same index or a lower one, shows to be undone.
void mark_undone_answers(std::vector<AnswerBatch>& batches, const std::vector<int>& group) {
  using RevisionAndBatch = std::pair<int, int>;
  std::map<int, RevisionAndBatch> latest;  // by answer index
  const auto add_revision = [&](int index, int revision, int batch) {
    if (revision > latest[index].first) latest[index] = {revision, batch};
  };
  for (const int batch : group) {
    for (const BatchAnswer& answer : batches[batch].answers)
      add_revision(answer.id.index, answer.id.revision, batch);
    // A record also shows an undo that no answer followed.
    if (batches[batch].is_record)
      add_revision(batches[batch].get_size(), batches[batch].revision, batch);
  }
  RevisionAndBatch running_maximum;
  for (auto& [index, entry] : latest) entry = running_maximum = std::max(running_maximum, entry);
  for (const int batch : group) {
    for (BatchAnswer& answer : batches[batch].answers) {
      const auto [revision, later_batch] = latest.at(answer.id.index);
      if (batches[batch].is_final || revision <= answer.id.revision) continue;
      answer.status = AnswerStatus::kUndone;
      answer.replacing_batch = later_batch;
    }
  }
}

// Marks duplicates. Returns the batches that have another answer at an index than an earlier batch:
// two people continued one link.
std::set<int> mark_duplicates(std::vector<AnswerBatch>& batches, const std::vector<int>& group) {
  std::multimap<int, std::pair<int, const BatchAnswer*>> counted;  // by answer index
  std::set<int> forks;
  for (const int batch : group) {
    for (BatchAnswer& answer : batches[batch].answers) {
      if (answer.status != AnswerStatus::kCounted) continue;
      const auto [first, last] = counted.equal_range(answer.id.index);
      const auto original = std::find_if(first, last, [&](const auto& entry) {
        const BatchAnswer& other = *entry.second.second;
        return other.id == answer.id && is_same_answer(other.label, answer.label);
      });
      if (original != last) {
        answer.status = AnswerStatus::kDuplicate;
        answer.replacing_batch = original->second.first;
        answer.has_other_choice = answer.label.choice != original->second.second->label.choice;
        continue;
      }
      if (first != last) forks.insert(batch);
      counted.emplace(answer.id.index, std::pair(batch, &answer));
    }
  }
  return forks;
}

void deduplicate_participant(std::vector<AnswerBatch>& batches, std::vector<int> group,
                             LabellerSets& labellers) {
  std::map<std::string, std::vector<int>> by_name;
  for (const int batch : group) by_name[batches[batch].name_key].push_back(batch);
  if (by_name.size() - by_name.count("") > 1) {
    // The link was passed on and renamed. One person's undo does not affect another's answers, and
    // the shared answers belong to the shortest batch.
    for (const auto& [name, named_group] : by_name) mark_undone_answers(batches, named_group);
    std::ranges::stable_sort(group, {}, [&](int batch) {
      return std::pair(batches[batch].is_export, batches[batch].get_size());
    });
    mark_duplicates(batches, group);
    return;
  }
  mark_undone_answers(batches, group);
  const std::set<int> forks = mark_duplicates(batches, group);
  for (const int batch : group) {
    if (!forks.contains(batch)) labellers.merge(group[0], batch);
  }
}

}  // namespace

void deduplicate_by_id(std::vector<AnswerBatch>& batches, const std::vector<int>& order,
                       LabellerSets& labellers) {
  std::map<std::string, std::vector<int>> groups;
  for (const int batch : order) {
    if (!batches[batch].participant.empty()) groups[batches[batch].participant].push_back(batch);
  }
  for (const auto& [participant, group] : groups)
    deduplicate_participant(batches, group, labellers);
}

}  // namespace unfog
