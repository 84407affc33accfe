// The user-facing `operators` setting, and its conversion to SearchOptions.
#pragma once

#include "core/settings.h"
#include "symbolic/search.h"

namespace unfog::symbolic {

Setting make_operators_setting();

// Parses `operators`, the value of that setting. Throws InputError for an unknown operator.
SearchOptions parse_search_options(const std::string& operators, std::uint64_t seed);

}  // namespace unfog::symbolic
