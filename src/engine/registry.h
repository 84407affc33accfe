// The lab registry.
#pragma once

#include <span>
#include <string_view>

#include "labs/common/lab.h"

namespace unfog {

// The first is the default lab.
std::span<const LabDescriptor> get_labs();

// Throws InputError for an unknown name.
const LabDescriptor& find_lab(std::string_view name);

// Creates a record with no events.
Record make_record(std::string_view lab, const Assignments& settings);

// The highest format version of any lab.
int get_latest_format_version();

// Throws InputError, about `subject`, if `version` is above `latest_version`.
void check_format_version(const std::string& subject, int version, int latest_version);

}  // namespace unfog
