// A record as a URL fragment. docs/formats.md specifies it.
#pragma once

#include <string>
#include <string_view>

#include "core/record.h"

namespace unfog {

inline constexpr std::size_t kMaxLinkLength = 2'000'000;  // about Chromium's limit for a URL

// Starts with '#', and ends in a letter or a digit.
std::string encode_link(const Record& record);

// Parses a URL or its fragment, verbatim. Throws InputError. engine/link_recovery.h parses links
// that mail or chat software has modified.
Record decode_link(std::string_view link);

// Copies a '%' that is not followed by two hexadecimal digits.
std::string decode_percent(std::string_view text);

// The length of the prefix of `text` that decode_percent turns into `decoded_length` bytes, or the
// length of `text` if that is too short.
std::size_t get_encoded_length(std::string_view text, std::size_t decoded_length);

}  // namespace unfog
