#include "core/answer_id.h"

#include <vector>

#include "core/string_utils.h"

namespace unfog {

bool is_participant_id(std::string_view text) {
  return text.size() == 13 && text.starts_with('p') &&
         text.find_first_not_of("0123456789abcdef", 1) == std::string_view::npos;
}

std::string format_answer_id(const AnswerId& id) {
  return id.participant + "-" + std::to_string(id.index + 1) + "-" + std::to_string(id.revision);
}

std::optional<AnswerId> parse_answer_id(std::string_view text) {
  const std::vector<std::string> parts = split_string(text, "-");
  if (parts.size() != 3 || !is_participant_id(parts[0])) return {};
  const auto number = parse_integer<int>(parts[1]);
  const auto revision = parse_integer<int>(parts[2]);
  if (!number || *number < 1 || !revision) return {};
  return AnswerId{parts[0], *number - 1, *revision};
}

}  // namespace unfog
