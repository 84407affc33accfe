#include "symbolic/options.h"

#include "core/string_utils.h"

namespace unfog::symbolic {

Setting make_operators_setting() {
  return make_text_setting(
      "operators", "Operators",
      "What formulas may use, such as add,sub,mul,sin. If empty: add, sub, mul, div, pow, "
      "min, max, sin, cos, exp, log, sqrt and abs.");
}

SearchOptions parse_search_options(const std::string& operators, std::uint64_t seed) {
  // Accepts a JSON array or a comma-separated list.
  const auto names = split_string(operators, "[\",]");
  [[maybe_unused]] const OperatorSet validated(names);
  return {names.empty() ? get_operator_names() : names, seed};
}

}  // namespace unfog::symbolic
