// The identities of participants and answers. docs/formats.md specifies them.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace unfog {

// An undo removes the last answer and increments the record's revision. So an answer was undone if
// its participant has a later revision at the same index or a lower one.
struct AnswerId {
  std::string participant;
  int index = 0;  // zero-based, among the participant's answers
  int revision = 0;

  auto operator<=>(const AnswerId&) const = default;
};

// "p" and 12 lower-case hexadecimal digits.
bool is_participant_id(std::string_view text);

// "PARTICIPANT-NUMBER-REVISION", where NUMBER is index + 1.
std::string format_answer_id(const AnswerId& id);

// Returns nullopt for any other text, such as another tool's id.
std::optional<AnswerId> parse_answer_id(std::string_view text);

}  // namespace unfog
