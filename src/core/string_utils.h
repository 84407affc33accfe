// String formatting and parsing.
#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace unfog {

inline std::string format_percent(double fraction) {
  return std::to_string(static_cast<int>(std::floor(100 * fraction))) + "%";
}

std::string format_significant(double value, int digits);
std::string format_fixed(double value, int decimal_places);
std::string format_hexadecimal(std::uint64_t value);  // 16 digits

inline std::string format_count(std::int64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

inline std::string format_progress(std::int64_t completed_count, std::int64_t total_count,
                                   const std::string& noun) {
  return std::to_string(completed_count) + " of " + format_count(total_count, noun);
}

// Returns nullopt unless the whole text is an integer in the range of the type.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
  Integer value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc() || end != text.data() + text.size()) return {};
  return value;
}

// Splits `text` at white space and at any of `separators`, and omits empty tokens.
inline std::vector<std::string> split_string(std::string_view text, std::string separators = "") {
  separators += " \t\r\n";
  std::vector<std::string> tokens;
  for (auto offset = text.find_first_not_of(separators); offset != std::string_view::npos;) {
    const auto end = text.find_first_of(separators, offset);
    tokens.emplace_back(text.substr(offset, end - offset));
    offset = text.find_first_not_of(separators, end);
  }
  return tokens;
}

}  // namespace unfog
