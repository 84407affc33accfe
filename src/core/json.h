#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "core/error.h"

namespace unfog {

using Json = nlohmann::ordered_json;

// Parses untrusted JSON. Throws InputError, about `subject`, if `text` exceeds the limits on depth
// and value count, or with `syntax_error_code` if it is malformed.
Json parse_json(std::string_view text, std::string_view subject, ErrorCode syntax_error_code);

// Whether `text` is valid UTF-8, which JSON requires.
bool is_utf8(const std::string& text);

}  // namespace unfog
