// Without ids, the evidence that two batches are one person's is their names, their order and their
// response times. One equal time is weak evidence: in a study of 60 people with fixed pairs, some
// two give one pair the same choice in the same number of milliseconds.
#include <algorithm>
#include <map>
#include <span>
#include <unordered_map>

#include "labs/study/answer_batch.h"
#include "math/hash.h"

namespace unfog {
namespace {

// A longer tail that differs after a common prefix is taken as a second person's, and is kept.
constexpr int kMaxUndoDepth = 5;

// A search key that more batches share identifies nobody. The cap keeps the search linear.
constexpr std::size_t kMaxBucketSize = 32;

// The two clips, and then the milliseconds if both batches are timed, or else the choice.
using AnswerKey = std::array<int, 3>;
using AnswerIndex = std::map<AnswerKey, std::vector<int>>;

AnswerKey make_key(const IndexLabel& label, bool is_timed) {
  return {label.clips[0], label.clips[1],
          is_timed ? label.milliseconds : static_cast<int>(label.choice)};
}

struct IndexedBatch {
  AnswerBatch* batch;
  int batch_index;
  bool is_timed;

  const AnswerIndex& get_index(bool by_time) {
    AnswerIndex& index = indices.at(by_time ? 1 : 0);
    if (!index.empty()) return index;
    for (int answer = 0; answer < batch->get_size(); ++answer)
      index[make_key(batch->answers[answer].label, by_time)].push_back(answer);
    return index;
  }

  std::array<AnswerIndex, 2> indices;
};

// Compares a batch with an earlier one in the order of priority.
class BatchComparison {
 public:
  BatchComparison(IndexedBatch& earlier, IndexedBatch& later, int min_prefix_length)
      : earlier_(earlier),
        later_(later),
        shorter_(earlier.batch->get_size() < later.batch->get_size() ? earlier : later),
        longer_(&shorter_ == &earlier ? later : earlier),
        is_timed_(earlier.is_timed && later.is_timed),
        min_prefix_length_(min_prefix_length) {
    const std::vector<BatchAnswer>& shorter = shorter_.batch->answers;
    const std::vector<BatchAnswer>& longer = longer_.batch->answers;
    for (; prefix_length_ < std::ssize(shorter); ++prefix_length_) {
      const IndexLabel& label = shorter[prefix_length_].label;
      const IndexLabel& other = longer[prefix_length_].label;
      if (make_key(label, is_timed_) != make_key(other, is_timed_) || label.choice != other.choice)
        break;
    }
    const AnswerIndex& longer_index = longer_.get_index(is_timed_);
    for (const auto& [key, answers] : shorter_.get_index(is_timed_)) {
      const auto match = longer_index.find(key);
      if (match == longer_index.end()) continue;
      shared_keys_.push_back(key);
      for (std::size_t i = 0; i < std::min(answers.size(), match->second.size()); ++i) {
        const bool agrees =
            shorter[answers[i]].label.choice == longer[match->second[i]].label.choice;
        ++(agrees ? overlap_count_ : conflict_count_);
      }
    }
  }

  [[nodiscard]] bool is_subset() const { return overlap_count_ == shorter_.batch->get_size(); }

  // Whether the answers that both have are the same answers, and not two that agree.
  [[nodiscard]] bool shares_answers() const {
    const AnswerBatch& a = *earlier_.batch;
    const AnswerBatch& b = *later_.batch;
    const bool are_named = !a.name_key.empty() && !b.name_key.empty();
    if (are_named && a.name_key != b.name_key) return false;
    if (is_timed_) return are_named ? overlap_count_ > 0 : has_timing_evidence();
    if (a.is_record && b.is_record)
      return a.name_key == b.name_key && (is_prefix() || (are_named && has_undone_tail()));
    if (are_named) return has_majority_overlap();
    if (!a.name_key.empty() || !b.name_key.empty()) return false;
    if (a.is_record || b.is_record) return is_prefix();
    return is_subset() && (a.display_name == b.display_name || a.is_export != b.is_export);
  }

  // Whether both go on differently after a common start, as when a link was passed on.
  [[nodiscard]] bool is_fork() const {
    return prefix_length_ > 0 && overlap_count_ + conflict_count_ < shorter_.batch->get_size() &&
           !has_undone_tail();
  }

  void mark_answers() {
    if (has_undone_tail()) {
      for (BatchAnswer& answer : std::span(shorter_.batch->answers).subspan(prefix_length_)) {
        if (answer.status != AnswerStatus::kCounted ||
            longer_.get_index(is_timed_).contains(make_key(answer.label, is_timed_)))
          continue;
        answer.status = AnswerStatus::kUndone;
        answer.replacing_batch = longer_.batch_index;
      }
    }
    for (const AnswerKey& key : shared_keys_) {
      const std::vector<int>& originals = earlier_.get_index(is_timed_).at(key);
      auto original_count = std::ranges::count_if(originals, [&](int answer) {
        return earlier_.batch->answers[answer].status != AnswerStatus::kDuplicate;
      });
      for (const int index : later_.get_index(is_timed_).at(key)) {
        BatchAnswer& answer = later_.batch->answers[index];
        if (answer.status != AnswerStatus::kCounted || original_count-- <= 0) continue;
        answer.status = AnswerStatus::kDuplicate;
        answer.replacing_batch = earlier_.batch_index;
        answer.has_other_choice =
            originals.size() == 1 &&
            answer.label.choice != earlier_.batch->answers[originals[0]].label.choice;
      }
    }
  }

 private:
  [[nodiscard]] bool is_prefix() const { return prefix_length_ == shorter_.batch->get_size(); }
  [[nodiscard]] bool has_majority_overlap() const {
    return 2 * overlap_count_ >= shorter_.batch->get_size();
  }

  [[nodiscard]] bool has_timing_evidence() const {
    if (is_prefix() || (is_subset() && overlap_count_ >= 2)) return true;
    // Equal times with different choices come from a coarse or scripted clock, or from an edit.
    const bool are_final = earlier_.batch->is_final && later_.batch->is_final;
    if (!earlier_.batch->is_editable && conflict_count_ > (are_final ? 0 : 1)) return false;
    // The second pair, asked again in a short result, stands in for one answer of the prefix.
    const bool is_early_undo =
        conflict_count_ == 0 && shorter_.batch->is_record && has_undone_tail();
    return prefix_length_ + (is_early_undo ? 1 : 0) >= min_prefix_length_ ||
           (overlap_count_ >= 3 && has_majority_overlap());
  }

  // After an undo the same pair is asked again.
  [[nodiscard]] bool has_undone_tail() const {
    return prefix_length_ > 0 && !is_prefix() && !shorter_.batch->is_final &&
           (shorter_.batch->is_record || has_majority_overlap()) &&
           shorter_.batch->get_size() - prefix_length_ <= kMaxUndoDepth &&
           shorter_.batch->answers[prefix_length_].label.clips ==
               longer_.batch->answers[prefix_length_].label.clips;
  }

  IndexedBatch& earlier_;
  IndexedBatch& later_;
  IndexedBatch& shorter_;  // the later one, if they are equally long
  IndexedBatch& longer_;
  bool is_timed_;
  int min_prefix_length_;
  int prefix_length_ = 0;
  int overlap_count_ = 0;
  int conflict_count_ = 0;  // the same pair and time, with another choice
  std::vector<AnswerKey> shared_keys_;
};

// Two batches that share answers by any rule above share one of these.
std::vector<std::uint64_t> compute_search_keys(const IndexedBatch& indexed) {
  const AnswerBatch& batch = *indexed.batch;
  const bool is_anonymous = batch.name_key.empty();
  std::vector<std::uint64_t> keys;
  std::uint64_t content_hash = 0;
  for (const BatchAnswer& answer : batch.answers) {
    Hash hash = Hash().add(make_key(answer.label, false));
    content_hash += hash.get_value();
    if (is_anonymous && &answer == batch.answers.data()) keys.push_back(hash.get_value());
    keys.push_back(hash.add(is_anonymous ? batch.display_name : batch.name_key).get_value());
    if (indexed.is_timed) keys.push_back(~Hash().add(make_key(answer.label, true)).get_value());
  }
  if (is_anonymous) keys.push_back(content_hash);
  std::ranges::sort(keys);
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  return keys;
}

bool has_counted_answer(const AnswerBatch& batch) {
  return std::ranges::contains(batch.answers, AnswerStatus::kCounted, &BatchAnswer::status);
}

using Buckets = std::unordered_map<std::uint64_t, std::vector<IndexedBatch*>>;

// In the order of priority.
std::vector<IndexedBatch*> find_candidates(const Buckets& buckets, const IndexedBatch& later,
                                           const std::vector<std::uint64_t>& keys) {
  std::map<IndexedBatch*, int> hit_counts;
  for (const std::uint64_t key : keys) {
    const auto bucket = buckets.find(key);
    if (bucket == buckets.end()) continue;
    for (IndexedBatch* earlier : bucket->second) {
      if (earlier->batch->participant.empty() || later.batch->participant.empty())
        ++hit_counts[earlier];
    }
  }
  std::vector<IndexedBatch*> candidates;
  for (const auto& [earlier, hit_count] : hit_counts) {
    const bool has_one_answer = std::min(earlier->batch->get_size(), later.batch->get_size()) == 1;
    if (hit_count > 1 || has_one_answer || !earlier->is_timed || !later.is_timed)
      candidates.push_back(earlier);
  }
  return candidates;
}

struct Relations {
  std::vector<int> same_labeller;
  int possible_original = -1;
};

Relations mark_shared_answers(const std::vector<IndexedBatch*>& candidates, IndexedBatch& later,
                              int min_prefix_length) {
  Relations relations;
  for (IndexedBatch* earlier : candidates) {
    // Labellers that one table lists apart are different people.
    if (earlier->batch->submission_index == later.batch->submission_index) continue;
    BatchComparison comparison(*earlier, later, min_prefix_length);
    const bool are_anonymous = later.batch->name_key.empty() && earlier->batch->name_key.empty();
    if (comparison.shares_answers()) {
      comparison.mark_answers();
      if (!comparison.is_fork()) relations.same_labeller.push_back(earlier->batch_index);
    } else if (are_anonymous && comparison.is_subset()) {
      relations.possible_original = earlier->batch_index;
    }
  }
  return relations;
}

}  // namespace

std::vector<std::array<int, 2>> deduplicate_by_content(std::vector<AnswerBatch>& batches,
                                                       const std::vector<int>& order,
                                                       LabellerSets& labellers) {
  if (!std::ranges::contains(batches, "", &AnswerBatch::participant)) return {};
  std::vector<IndexedBatch> indexed_batches;
  indexed_batches.reserve(order.size());
  for (const int batch : order) {
    const auto has_time = [](const BatchAnswer& answer) { return answer.label.milliseconds > 0; };
    indexed_batches.push_back(
        {&batches[batch], batch, std::ranges::any_of(batches[batch].answers, has_time)});
  }
  // With times spread over 3 s, two people give one answer alike about once in 6,000 times. The
  // number of pairs of people grows as the square of the number of batches.
  const int min_prefix_length = batches.size() <= 200 ? 2 : 3;
  Buckets buckets;
  std::vector<std::array<int, 2>> possible_copies;
  for (IndexedBatch& later : indexed_batches) {
    const std::vector<std::uint64_t> keys = compute_search_keys(later);
    const auto [same_labeller, possible_original] =
        mark_shared_answers(find_candidates(buckets, later, keys), later, min_prefix_length);
    // A pure copy must not join two labellers, but can give its name to one.
    if (!has_counted_answer(*later.batch)) {
      if (!later.batch->name_key.empty() && same_labeller.size() == 1)
        labellers.merge(same_labeller[0], later.batch_index);
      continue;
    }
    for (const int batch : same_labeller) labellers.merge(batch, later.batch_index);
    if (possible_original >= 0) possible_copies.push_back({possible_original, later.batch_index});
    for (const std::uint64_t key : keys) {
      if (buckets[key].size() < kMaxBucketSize) buckets[key].push_back(&later);
    }
  }
  return possible_copies;
}

}  // namespace unfog
