// The operators of an expression, and the subset that a search may use.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace unfog::symbolic {

enum class Op : std::uint8_t {
  constant,
  variable,
  add,
  sub,
  mul,
  div,
  pow,
  min,
  max,
  sin,
  cos,
  exp,
  log,
  sqrt,
  abs,
  neg,  // Unary minus, enabled together with `sub`.
};

constexpr int get_arity(Op op) {
  if (op <= Op::variable) return 0;
  return op <= Op::max ? 2 : 1;
}

std::string_view get_operator_name(Op op);

// Returns the names of the selectable operators: "add", "sub", "mul", ...
std::vector<std::string> get_operator_names();

class OperatorSet {
 public:
  OperatorSet() = default;  // Enables every operator.
  // Throws InputError if `names` contains an unknown operator.
  explicit OperatorSet(std::span<const std::string> names);

  [[nodiscard]] bool contains(Op op) const { return (enabled_mask_ & get_mask(op)) != 0; }

 private:
  static constexpr unsigned get_mask(Op op) { return 1U << static_cast<unsigned>(op); }

  unsigned enabled_mask_ = ~0U;
};

// Whether `op` is in `operators` or can be expressed with them, such as sin by cos or sqrt by pow.
bool is_operator_available(Op op, const OperatorSet& operators);

}  // namespace unfog::symbolic
