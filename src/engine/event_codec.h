// Encodes a record's events as compact URL-safe text. docs/formats.md specifies the format.
#pragma once

#include <string>
#include <string_view>

#include "core/record.h"

namespace unfog {

// The maximum length of a list in an encoded clip. Record files have the same limit, so that any
// file converts to a link.
inline constexpr int kMaxListLength = 1000;

// The uncompressed event stream. read_events throws InputError.
std::string write_events(const Record& record);
void read_events(std::string_view uncompressed, Record& record);

std::string encode_events(const Record& record);

// Sets the world version and the events of `record`. Throws InputError.
void decode_events(std::string_view text, Record& record);

}  // namespace unfog
