#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace unfog {

// Hosts receive each as its entry in kErrorCodeNames.
enum class ErrorCode : std::uint8_t {
  kInvalidRequest,      // a malformed or misused call
  kUnknownName,         // a lab, operation, setting, column or clip that does not exist
  kInvalidSetting,      // a setting's value, or a combination of settings
  kInvalidLink,         // a truncated or altered link
  kInvalidRecord,       // a corrupt record file, or events that do not fit their lab
  kUnsupportedVersion,  // a newer format or environment version
  kLimitExceeded,       // a documented limit of size or count
  kInvalidData,         // a table, clips or labels
  kInvalidState,        // a valid call that does not apply now, or to this lab
  kInvalidCommand,      // an unknown command, or a value that it does not take
};
inline constexpr auto kErrorCodeNames = std::to_array<std::string_view>(
    {"invalid_request", "unknown_name", "invalid_setting", "invalid_link", "invalid_record",
     "unsupported_version", "limit_exceeded", "invalid_data", "invalid_state", "invalid_command"});
static_assert(kErrorCodeNames.size() == static_cast<std::size_t>(ErrorCode::kInvalidCommand) + 1);

// Invalid user input. The message is one line that names the cause.
class InputError : public std::runtime_error {
 public:
  InputError(ErrorCode code, const std::string& message)
      : std::runtime_error(message), code_(code) {}

  [[nodiscard]] ErrorCode get_code() const { return code_; }

 private:
  ErrorCode code_;
};

// Thrown, with no state changed, if a MuJoCo environment is created before the host has loaded
// MuJoCo.
struct MujocoNotLoadedError : std::exception {};

// Formats user text for an error message: quoted, on one line, and truncated to 40 bytes.
inline std::string quote_text(std::string_view text) {
  constexpr std::size_t kMaxQuotedLength = 40;
  std::string prefix(text.substr(0, kMaxQuotedLength));
  for (char& c : prefix) {
    if (static_cast<unsigned char>(c) < ' ') c = ' ';
  }
  return '"' + prefix + (text.size() > kMaxQuotedLength ? "...\"" : "\"");
}

// Joins `get_name(item)` for all items with ", ".
template <class Items, class GetName>
std::string join_names(const Items& items, GetName get_name) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + std::string(get_name(item));
  return text;
}

}  // namespace unfog
