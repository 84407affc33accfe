// The rewrite rules of `simplify`, which is declared in canonical_form.h.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "symbolic/canonical_form.h"
#include "symbolic/vector_ops.h"

namespace unfog::symbolic {
namespace {

// Sorts `items`, merges equal ones by adding their `amount`, and removes those whose amount is
// zero. Insertion sort is stable, and fast on these short, nearly sorted lists.
template <class Item, class Compare>
void sort_and_merge(std::vector<Item>& items, Compare compare, double Item::* amount) {
  for (std::size_t i = 1; i < items.size(); ++i) {
    std::size_t position = i;
    while (position > 0 && std::is_lt(compare(items[position], items[position - 1]))) {
      std::swap(items[position], items[position - 1]);
      --position;
    }
    if (position > 0 && std::is_eq(compare(items[position], items[position - 1]))) {
      items[position - 1].*amount += items[position].*amount;
      items.erase(items.begin() + position);
      --i;
    }
  }
  std::erase_if(items, [&](const Item& item) { return item.*amount == 0; });
}

// In a simplified sum, the constant term is first.
bool has_constant(const Sum& sum) { return !sum.empty() && sum[0].factors.empty(); }
bool is_constant(const Sum& sum) { return sum.size() == (has_constant(sum) ? 1U : 0U); }
double get_constant(const Sum& sum) { return has_constant(sum) ? sum[0].coefficient : 0; }

double extract_constant(Sum& sum) {
  const double value = get_constant(sum);
  if (has_constant(sum)) sum.erase(sum.begin());
  return value;
}

bool is_single_factor(const Term& term, Op op) {
  return term.factors.size() == 1 && term.factors[0].op == op && term.factors[0].power == 1;
}

void divide_coefficients(Sum& sum, double divisor) {
  for (Term& term : sum) term.coefficient /= divisor;
}

// Scales `sum` so that one coefficient is ±1, which removes a redundant parameter. Returns the
// positive divisor.
double extract_scale(Sum& sum) {
  if (std::ranges::any_of(sum, is_unit_magnitude, &Term::coefficient)) return 1;
  const double scale = std::abs(sum[0].coefficient);
  divide_coefficients(sum, scale);
  return scale;
}

// Multiplies simplified factors into one term.
class ProductBuilder {
 public:
  explicit ProductBuilder(Term& term) : term_(term) {}

  void multiply_factor(Factor factor) {
    if (factor.power == 0) return;
    if (factor.op == Op::variable) return append_factor(std::move(factor));
    if (std::ranges::all_of(factor.arguments, is_constant)) return fold_constant(factor);
    switch (factor.op) {
      case Op::add:
        return multiply_sum(std::move(factor));
      case Op::abs:
        return multiply_abs(std::move(factor));
      case Op::exp:
        return multiply_exp(std::move(factor));
      case Op::log:
        return multiply_log(std::move(factor));
      case Op::sin:
      case Op::cos:
        return multiply_sinusoid(std::move(factor));
      default:
        return append_factor(std::move(factor));
    }
  }

  void finalize_term() {
    if (!exponent_.empty()) {
      sort_and_merge(exponent_, compare_products, &Term::coefficient);
      if (!exponent_.empty()) append_factor(make_function_factor(Op::exp, std::move(exponent_)));
    }
    sort_and_merge(term_.factors, compare_bases, &Factor::power);
  }

 private:
  void append_factor(Factor factor) { term_.factors.push_back(std::move(factor)); }
  void scale_coefficient(double base, double power) {
    if (base != 1) term_.coefficient *= std::pow(base, power);
  }

  void fold_constant(const Factor& factor) {
    double value = get_constant(factor.arguments.front());
    const double second = get_constant(factor.arguments.back());
    if (factor.op != Op::add) apply_operator(factor.op, &value, &second, &value, 1);
    scale_coefficient(value, factor.power);
  }

  void multiply_sum(Factor factor) {
    Sum& argument = factor.arguments[0];
    scale_coefficient(extract_scale(argument), factor.power);
    // (x^2)^0.5 is |x|, and (x y)^0.5 is defined where x^0.5 y^0.5 is not.
    Term& first_term = argument[0];
    const bool is_single_positive_factor =
        argument.size() == 1 && first_term.coefficient > 0 && first_term.factors.size() == 1;
    if (!is_single_positive_factor && (argument.size() > 1 || !is_integer(factor.power)))
      return append_factor(std::move(factor));
    if (!is_integer(factor.power) && is_integer(first_term.factors[0].power / 2)) {
      const double power = std::exchange(first_term.factors[0].power, 1) * factor.power;
      simplify(argument);
      return multiply_factor(make_function_factor(Op::abs, std::move(argument), power));
    }
    scale_coefficient(first_term.coefficient, factor.power);
    for (Factor& inner_factor : first_term.factors) {
      inner_factor.power *= factor.power;
      multiply_factor(std::move(inner_factor));
    }
  }

  void multiply_abs(Factor factor) {
    Sum& argument = factor.arguments[0];
    if (is_integer(factor.power / 2) ||
        (argument.size() == 1 &&
         (is_single_factor(argument[0], Op::abs) || is_single_factor(argument[0], Op::exp)))) {
      if (argument.size() == 1) argument[0].coefficient = std::abs(argument[0].coefficient);
      factor.op = Op::add;
      return multiply_sum(std::move(factor));
    }
    scale_coefficient(extract_scale(argument), factor.power);
    if (argument[has_constant(argument) ? 1 : 0].coefficient < 0) divide_coefficients(argument, -1);
    append_factor(std::move(factor));
  }

  // Merges all exponentials of a term into one, and rewrites exp(c log u) as u^c.
  void multiply_exp(Factor factor) {
    for (Term& exponent_term : factor.arguments[0]) {
      exponent_term.coefficient *= factor.power;
      if (exponent_term.factors.empty()) {
        term_.coefficient *= std::exp(exponent_term.coefficient);
      } else if (is_single_factor(exponent_term, Op::log)) {
        multiply_factor(make_function_factor(
            Op::add, std::move(exponent_term.factors[0].arguments[0]), exponent_term.coefficient));
      } else {
        exponent_.push_back(std::move(exponent_term));
      }
    }
  }

  void multiply_log(Factor factor) {
    Sum& argument = factor.arguments[0];
    if (argument.size() > 1 || !is_single_factor(argument[0], Op::exp) ||
        argument[0].coefficient != 1) {
      return append_factor(std::move(factor));
    }
    multiply_factor(make_function_factor(Op::add, std::move(argument[0].factors[0].arguments[0]),
                                         factor.power));
  }

  // Normalizes to a positive first coefficient and a phase within ±π/4.
  void multiply_sinusoid(Factor factor) {
    if (!is_integer(factor.power)) return append_factor(std::move(factor));
    constexpr double kHalfPi = std::numbers::pi / 2;
    Sum& angle = factor.arguments[0];
    if (factor.op == Op::cos && angle.size() == 1 && is_single_factor(angle[0], Op::abs)) {
      angle = angle[0].coefficient * std::move(angle[0].factors[0].arguments[0]);
    }
    double phase = extract_constant(angle);
    // The factor is sin(angle + phase + quarter_turns · π/2).
    double quarter_turns = factor.op == Op::cos ? 1 : 0;
    if (angle[0].coefficient < 0) {
      divide_coefficients(angle, -1);
      phase = -phase;
      quarter_turns = 2 - quarter_turns;
    }
    const double shift = is_unit_magnitude(phase) ? 0 : std::nearbyint(phase / kHalfPi);
    phase -= shift * kHalfPi;
    quarter_turns += shift - 4 * std::floor((quarter_turns + shift) / 4);
    if (phase != 0) angle.insert(angle.begin(), Term{phase, {}});
    factor.op = quarter_turns == 1 || quarter_turns == 3 ? Op::cos : Op::sin;
    if (quarter_turns >= 2) scale_coefficient(-1, factor.power);
    append_factor(std::move(factor));
  }

  Term& term_;
  Sum exponent_;
};

bool is_variable(const Factor& factor) { return factor.op == Op::variable; }

void simplify_term(Term& term) {
  if (std::ranges::all_of(term.factors, is_variable)) {
    sort_and_merge(term.factors, compare_bases, &Factor::power);
    return;
  }
  std::vector<Factor> factors = std::exchange(term.factors, {});
  term.factors.reserve(factors.size());
  ProductBuilder builder(term);
  for (Factor& factor : factors) {
    for (Sum& argument : factor.arguments) simplify(argument);
    builder.multiply_factor(std::move(factor));
  }
  builder.finalize_term();
  if ((is_single_factor(term, Op::min) || is_single_factor(term, Op::max)) &&
      term.coefficient != 0) {
    const double scale = std::abs(term.coefficient);
    for (Sum& argument : term.factors[0].arguments) argument = scale * std::move(argument);
    term.coefficient /= scale;
  }
}

}  // namespace

void simplify(Sum& sum) {
  Sum flattened;
  for (Term& term : sum) {
    simplify_term(term);
    if (!is_single_factor(term, Op::add)) continue;
    flattened = std::move(flattened) + term.coefficient * std::move(term.factors[0].arguments[0]);
    term = {0, {}};
  }
  for (Term& term : flattened) sum.push_back(std::move(term));
  sort_and_merge(sum, compare_products, &Term::coefficient);
}

}  // namespace unfog::symbolic
