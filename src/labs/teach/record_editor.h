// Edits a record's answers and demonstrations, with an undo stack.
#pragma once

#include <functional>
#include <vector>

#include "core/record.h"

namespace unfog {

// Each edit returns the length of the unchanged prefix of the answers, or kAllChanged if it changed
// the demonstrations, which precede them.
class RecordEditor {
 public:
  static constexpr int kAllChanged = -1;

  explicit RecordEditor(Record record) : record_(std::move(record)) {}

  [[nodiscard]] const Record& get_record() const { return record_; }

  // The behaviour is not an edit, and cannot be undone.
  void set_behaviour(std::optional<EncodedClip> behaviour) {
    record_.behaviour = std::move(behaviour);
  }

  int add(const Answer& answer);
  int change_choice(int index, Choice choice);
  int remove_answer(int index);
  int add(const Demonstration& demonstration);
  int remove_demonstration(int index);

  // Copies the undo stack of `previous` if it has the same events. A difference in the setting
  // `map` becomes the last edit.
  void inherit_undo_stack(const RecordEditor& previous);

  // Reverts the last edit. With an empty stack it removes the last answer, or first restores that
  // answer's map if it differs from `current_map`.
  [[nodiscard]] bool can_undo() const { return !undo_stack_.empty() || !record_.answers.empty(); }
  int undo(const std::string& current_map);

 private:
  Record record_;
  std::vector<std::function<int(Record&)>> undo_stack_;
};

}  // namespace unfog
