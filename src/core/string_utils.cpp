// std::format would add 70 KB of gzipped tables to each of the two Wasm modules.
#include "core/string_utils.h"

#include <array>
#include <cinttypes>
#include <cstdio>

namespace unfog {

std::string format_significant(double value, int digits) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*g", digits, value);
  return text.data();
}

std::string format_fixed(double value, int decimal_places) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*f", decimal_places, value);
  return text.data();
}

std::string format_hexadecimal(std::uint64_t value) {
  std::array<char, 17> text{};
  std::snprintf(text.data(), text.size(), "%016" PRIx64, value);
  return text.data();
}

}  // namespace unfog
