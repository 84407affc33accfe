#pragma once

#include <string>

namespace unfog {

// Maps UTF-8 texts that differ only in letter case, in any script, to one text.
std::string fold_case(const std::string& text);

}  // namespace unfog
