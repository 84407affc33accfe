// Resolves the source of an "open" request to a record.
#pragma once

#include <cstddef>

#include "core/json.h"
#include "core/record.h"

namespace unfog {

struct LoadedRecord {
  Record record;
  std::size_t dropped_event_count = 0;  // events that the changed settings invalidated
};

// Reads the lab name, link or file of `source`, and applies its "settings". If `reset_dependents`,
// they are applied by Settings::assign_and_reset_dependents. Throws InputError.
LoadedRecord load_record(const Json& source, bool reset_dependents);

}  // namespace unfog
