#include "labs/teach/history.h"

#include <algorithm>
#include <charconv>

namespace unfog {
namespace {

constexpr int kPageSize = 6;
constexpr std::array<const char*, 4> kNotes{"", "", "About equal", "Skipped"};

Scene make_thumbnail(const EnvironmentCache& environments, const EncodedClip& code,
                     const std::string& map, const std::string& colour, const std::string& title) {
  Scene scene =
      environments.get_environment(map).render_clip(environments.decode(code, map), colour);
  scene.title = title;
  scene.fog = kNoFog;
  scene.framed = false;
  return scene;
}

HistoryEntry make_answer_entry(const Answer& answer, int index,
                               const EnvironmentCache& environments, bool flagged, bool editable) {
  const std::string number = std::to_string(index + 1);
  const auto title = [&](Choice side, const std::string& name) {
    return answer.choice == side ? name + ": chosen" : name;
  };
  HistoryEntry entry{.title = "Answer " + number,
                     .note = kNotes[static_cast<int>(answer.choice)],
                     .flagged = flagged,
                     .scenes = {make_thumbnail(environments, answer.left, answer.map, "left",
                                               title(Choice::kLeft, "Left")),
                                make_thumbnail(environments, answer.right, answer.map, "right",
                                               title(Choice::kRight, "Right"))}};
  if (flagged) entry.note = "Contradicts the other answers";
  if (!editable) return entry;
  for (const auto& [label, choice] :
       {std::pair{"Left", Choice::kLeft}, {"Equal", Choice::kEqual}, {"Right", Choice::kRight}}) {
    entry.controls.push_back({label, "nudge", "answer." + number,
                              std::string(kChoiceNames[static_cast<int>(choice)]), true,
                              answer.choice == choice});
  }
  entry.controls.push_back({"Remove", "nudge", "answer." + number, "remove"});
  return entry;
}

}  // namespace

bool HistoryPagination::handle_command(const std::string& value) {
  if (value == "toggle") {
    *this = {.is_open = !is_open};
  } else if (value == "all" || value == "flagged") {
    *this = {.is_open = true, .flagged_only = value == "flagged"};
  } else if (const int index = parse_index(value, "page.", kMaxAnswers); index >= 0) {
    page = index;
  } else {
    return false;
  }
  return true;
}

History build_history(const Record& record, const EnvironmentCache& environments,
                      const std::vector<bool>& flags, const HistoryPagination& pagination,
                      bool editable) {
  const auto is_flagged = [&](int index) {
    return index >= 0 && index < std::ssize(flags) && flags[index];
  };
  // Demonstration k has the index -k.
  std::vector<int> indices;
  for (auto i = std::ssize(record.answers) - 1; i >= -std::ssize(record.demonstrations); --i) {
    if (!pagination.flagged_only || is_flagged(static_cast<int>(i)))
      indices.push_back(static_cast<int>(i));
  }
  const int page_count =
      std::max(1, (static_cast<int>(indices.size()) + kPageSize - 1) / kPageSize);
  const int page = std::min(pagination.page, page_count - 1);
  const auto make_page_button = [&](const char* label, int target_page) {
    return Control{label, "nudge", "history", "page." + std::to_string(target_page + 1),
                   target_page >= 0 && target_page < page_count};
  };
  History history{
      .title = indices.empty() ? "History: nothing to show"
                               : "History: page " + std::to_string(page + 1) + " of " +
                                     std::to_string(page_count),
      .controls = {
          {.controls = {{"All", "nudge", "history", "all", true, !pagination.flagged_only},
                        {"Flagged", "nudge", "history", "flagged", true, pagination.flagged_only}}},
          {.controls = {make_page_button("Newer", page - 1),
                        make_page_button("Older", page + 1)}}}};
  const std::span remaining = std::span(indices).subspan(page * kPageSize);
  for (const int i : remaining.first(std::min<std::size_t>(kPageSize, remaining.size()))) {
    if (i >= 0) {
      history.memories.push_back(
          make_answer_entry(record.answers[i], i, environments, is_flagged(i), editable));
      continue;
    }
    const auto& [clip, map] = record.demonstrations[-i - 1];
    history.memories.push_back(
        {.title = "Demonstration " + std::to_string(-i),
         .scenes = {make_thumbnail(environments, clip, map, "agent", "Shown")},
         .controls = {
             {"Remove", "nudge", "demonstration." + std::to_string(-i), "remove", editable}}});
  }
  return history;
}

int parse_index(const std::string& name, const std::string& prefix, std::size_t count) {
  if (!name.starts_with(prefix)) return -1;
  std::size_t number = 0;
  const char* const end = name.data() + name.size();
  const bool is_integer = std::from_chars(name.data() + prefix.size(), end, number).ptr == end;
  return is_integer && number >= 1 && number <= count ? static_cast<int>(number) - 1 : -1;
}

}  // namespace unfog
