#include "symbolic/operators.h"

#include <algorithm>
#include <array>
#include <functional>

#include "core/error.h"

namespace unfog::symbolic {
namespace {

constexpr std::array<std::string_view, 16> kNames{
    "constant", "variable", "add", "sub", "mul", "div",  "pow", "min",
    "max",      "sin",      "cos", "exp", "log", "sqrt", "abs", "neg"};
constexpr int kFirstSelectableIndex = static_cast<int>(Op::add);

}  // namespace

std::string_view get_operator_name(Op op) { return kNames[static_cast<int>(op)]; }

std::vector<std::string> get_operator_names() {
  return {kNames.begin() + kFirstSelectableIndex, kNames.end() - 1};
}

OperatorSet::OperatorSet(std::span<const std::string> names)
    : enabled_mask_(get_mask(Op::constant) | get_mask(Op::variable)) {
  const std::vector<std::string> known_names = get_operator_names();
  for (const std::string& name : names) {
    const auto match = std::ranges::find(known_names, name);
    if (match == known_names.end()) {
      throw InputError(ErrorCode::kInvalidSetting,
                       "Setting `operators`: there is no operator " + quote_text(name) +
                           "; expected one of " + join_names(known_names, std::identity()) + ".");
    }
    enabled_mask_ |=
        get_mask(static_cast<Op>(kFirstSelectableIndex + (match - known_names.begin())));
  }
  if (contains(Op::sub)) enabled_mask_ |= get_mask(Op::neg);
}

bool is_operator_available(Op op, const OperatorSet& operators) {
  if (op == Op::sin || op == Op::cos)
    return operators.contains(Op::sin) || operators.contains(Op::cos);
  if (op == Op::abs && operators.contains(Op::sqrt) && operators.contains(Op::pow)) return true;
  if (op == Op::sqrt || op == Op::exp || op == Op::div) {
    return operators.contains(op) || operators.contains(Op::pow);
  }
  return operators.contains(op);
}

}  // namespace unfog::symbolic
