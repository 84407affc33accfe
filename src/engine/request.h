// Validates the JSON requests that hosts send.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "core/json.h"
#include "labs/common/lab.h"

namespace unfog {

// Throws InputError, about `subject`, unless `object` is an object whose keys are all in
// `valid_keys` and whose values are not null.
void check_keys(const Json& object, const std::string& subject,
                std::initializer_list<std::string_view> valid_keys);

// Throws InputError if a request to open has an unknown key, several sources or malformed settings.
void check_open_request(const Json& request);

// Throws InputError if it has user data that `lab` does not take.
void check_lab_inputs(const Json& request, const LabDescriptor& lab);

}  // namespace unfog
