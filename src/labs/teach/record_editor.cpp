#include "labs/teach/record_editor.h"

#include <utility>

namespace unfog {
namespace {

int drop_last_answer(Record& record) {
  record.answers.pop_back();
  return static_cast<int>(record.answers.size());
}

auto make_demonstration_restorer(std::vector<Demonstration> demonstrations) {
  return [demonstrations = std::move(demonstrations)](Record& record) {
    record.demonstrations = demonstrations;
    return RecordEditor::kAllChanged;
  };
}

int set_map(Record& record, const std::string& map) {
  record.settings.assign({{"map", map}});
  return RecordEditor::kAllChanged;
}

}  // namespace

int RecordEditor::add(const Answer& answer) {
  undo_stack_.emplace_back(drop_last_answer);
  record_.answers.push_back(answer);
  return static_cast<int>(record_.answers.size()) - 1;
}

int RecordEditor::change_choice(int index, Choice choice) {
  const Choice previous_choice = std::exchange(record_.answers[index].choice, choice);
  if (previous_choice == choice) return static_cast<int>(record_.answers.size());
  undo_stack_.emplace_back([=](Record& record) {
    record.answers[index].choice = previous_choice;
    return index;
  });
  return index;
}

int RecordEditor::remove_answer(int index) {
  undo_stack_.emplace_back([index, answer = record_.answers[index]](Record& record) {
    record.answers.insert(record.answers.begin() + index, answer);
    return index;
  });
  record_.answers.erase(record_.answers.begin() + index);
  return index;
}

int RecordEditor::add(const Demonstration& demonstration) {
  undo_stack_.emplace_back(make_demonstration_restorer(record_.demonstrations));
  record_.demonstrations.push_back(demonstration);
  return kAllChanged;
}

int RecordEditor::remove_demonstration(int index) {
  undo_stack_.emplace_back(make_demonstration_restorer(record_.demonstrations));
  record_.demonstrations.erase(record_.demonstrations.begin() + index);
  return kAllChanged;
}

void RecordEditor::inherit_undo_stack(const RecordEditor& previous) {
  const Record& previous_record = previous.record_;
  if (previous_record.settings.get_string("task") != record_.settings.get_string("task") ||
      previous_record.answers != record_.answers ||
      previous_record.demonstrations != record_.demonstrations)
    return;
  undo_stack_ = previous.undo_stack_;
  if (const std::string& map = previous_record.settings.get_string("map");
      map != record_.settings.get_string("map"))
    undo_stack_.emplace_back([map = map](Record& record) { return set_map(record, map); });
}

int RecordEditor::undo(const std::string& current_map) {
  if (undo_stack_.empty()) {
    const std::string& map = record_.answers.back().map;
    return map.empty() || map == current_map ? drop_last_answer(record_) : set_map(record_, map);
  }
  const int unchanged_count = undo_stack_.back()(record_);
  undo_stack_.pop_back();
  return unchanged_count;
}

}  // namespace unfog
