// View serialization: JSON for scripts, and a binary format for the UI, which cannot parse
// thousands of numbers within a frame.
#pragma once

#include <string>
#include <string_view>

#include "core/json.h"
#include "view/view.h"

namespace unfog {

// Non-finite numbers become null.
Json view_to_json(const View& view);

// Only the same build can read the binary format.
std::string serialize_view(View view);
View deserialize_view(std::string_view bytes);

}  // namespace unfog
