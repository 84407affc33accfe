// The answers that one submission attributes to one labeller.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/answer_id.h"
#include "preferences/label.h"

namespace unfog {

enum class AnswerStatus : std::uint8_t { kCounted, kDuplicate, kUndone };

struct BatchAnswer {
  IndexLabel label;
  int row_index = 0;  // in its submission
  AnswerId id;        // its participant is empty if it has none
  AnswerStatus status = AnswerStatus::kCounted;
  int replacing_batch = -1;       // the batch that has the answer too, or shows that it was undone
  bool has_other_choice = false;  // than the copy that counts
};

struct AnswerBatch {
  int submission_index = 0;
  std::string name_key;      // of the name that the labeller gave; empty if anonymous
  std::string form_key;      // of the name in the form row that held the link
  std::string display_name;  // either name, or else the submission's source
  std::string participant;   // of all its answers, or empty
  int revision = 0;          // the latest that it is known to reflect
  bool is_record = false;    // whether it lists all of a labeller's answers, in order
  bool is_study = false;
  bool is_final = false;     // a finished study, which has no undo
  bool is_editable = false;  // Teach, whose history can change a choice
  bool is_export = false;
  std::vector<BatchAnswer> answers;

  [[nodiscard]] int get_size() const { return static_cast<int>(answers.size()); }
};

// Which batches are one labeller's, as a union-find structure.
class LabellerSets {
 public:
  explicit LabellerSets(std::size_t batch_count) : parents_(batch_count, -1) {}

  int find_root(int batch) {
    int root = batch;
    while (parents_[root] >= 0) root = parents_[root];
    if (root != batch) parents_[batch] = root;
    return root;
  }
  void merge(int batch, int other) {
    const int root = find_root(batch);
    if (const int other_root = find_root(other); other_root != root) parents_[other_root] = root;
  }

 private:
  std::vector<int> parents_;
};

// The functions below set the status of answers that must not count, and merge labellers. `order`
// lists the batches by priority: of two copies of an answer, the earlier batch's counts.
// docs/pool.md states their rules.

// Among batches that have a participant id.
void deduplicate_by_id(std::vector<AnswerBatch>& batches, const std::vector<int>& order,
                       LabellerSets& labellers);

// Between two batches of which at least one has no participant id. Returns pairs of anonymous,
// untimed batches that may be copies, but are counted as two labellers.
std::vector<std::array<int, 2>> deduplicate_by_content(std::vector<AnswerBatch>& batches,
                                                       const std::vector<int>& order,
                                                       LabellerSets& labellers);

}  // namespace unfog
