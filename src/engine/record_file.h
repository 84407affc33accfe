// A record as a JSON file. docs/formats.md specifies it.
#pragma once

#include <string>
#include <string_view>

#include "core/json.h"
#include "core/record.h"

namespace unfog {

std::string encode_record_file(const Record& record);

// Throws InputError.
Record decode_record_file(std::string_view text);

// Throws InputError unless `name` is one of kChoiceNames.
Choice parse_choice(const Json& name);

}  // namespace unfog
