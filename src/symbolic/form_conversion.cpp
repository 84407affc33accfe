#include "symbolic/form_conversion.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

#include "symbolic/vector_ops.h"

namespace unfog::symbolic {
namespace {

using OptionalExpression = std::optional<Expression>;

void append_factor(OptionalExpression& product, Expression factor) {
  product = product ? Expression(Op::mul, std::move(*product), factor) : std::move(factor);
}

// Returns the exponent of the base of `factor` in `term` if `factor` can be factored out of `term`,
// and zero otherwise.
double get_shared_power(const Term& term, const Factor& factor) {
  for (const Factor& other : term.factors) {
    if (std::is_eq(compare_bases(other, factor)) && other.power * factor.power > 0 &&
        is_integer(other.power - factor.power) && std::abs(other.power) >= std::abs(factor.power)) {
      return other.power;
    }
  }
  return 0;
}

// Rewrites the terms that contain `common` (a coefficient, or one factor) as common * (their sum).
// Returns nullopt if fewer than two do.
std::optional<Sum> factor_out(const Sum& sum, const Term& common) {
  Sum remaining;
  Sum grouped;
  for (const Term& term : sum) {
    const bool has_common_factor = common.factors.empty()
                                       ? std::abs(term.coefficient) == std::abs(common.coefficient)
                                       : get_shared_power(term, common.factors[0]) != 0;
    (has_common_factor ? grouped : remaining).push_back(term);
  }
  if (grouped.size() < 2) return std::nullopt;
  Term factored = common;
  const bool has_equal_coefficients = std::ranges::all_of(grouped, [&](const Term& term) {
    return std::abs(term.coefficient) == std::abs(grouped[0].coefficient);
  });
  if (has_equal_coefficients) factored.coefficient = std::abs(grouped[0].coefficient);
  if (std::ranges::all_of(grouped, [](const Term& term) { return term.coefficient < 0; })) {
    factored.coefficient = -factored.coefficient;
  }
  for (Term& term : grouped) {
    term.coefficient /= factored.coefficient;
    for (Factor& factor : term.factors) {
      if (!common.factors.empty() && std::is_eq(compare_bases(factor, common.factors[0]))) {
        factor.power -= common.factors[0].power;
      }
    }
    std::erase_if(term.factors, [](const Factor& factor) { return factor.power == 0; });
  }
  factored.factors.push_back(make_function_factor(Op::add, std::move(grouped)));
  remaining.push_back(std::move(factored));
  return remaining;
}

class ExpressionBuilder {
 public:
  explicit ExpressionBuilder(const OperatorSet& operators) : operators_(operators) {}

  // Greedily extracts the common factor that saves the most nodes, until none saves any.
  [[nodiscard]] Sum factorize(Sum sum) const {
    for (Term& term : sum) {
      for (Factor& factor : term.factors) {
        for (Sum& argument : factor.arguments) argument = factorize(std::move(argument));
      }
    }
    while (std::optional<Sum> smaller = find_best_factorization(sum)) {
      sum = std::move(*smaller);
      Term& factored = sum.back();
      Sum grouped = factorize(std::move(factored.factors.back().arguments[0]));
      factored.factors.pop_back();
      factored =
          factored * (grouped.size() == 1
                          ? grouped[0]
                          : make_single_factor_sum(make_function_factor(Op::add, grouped))[0]);
    }
    return sum;
  }

  // Puts a positive term first, and the constant last unless it is the only positive term.
  [[nodiscard]] Expression build_sum(Sum terms) const {
    if (terms.empty()) return Expression(0);
    if (terms[0].factors.empty()) std::ranges::rotate(terms, terms.begin() + 1);
    const auto leading_term =
        std::ranges::find_if(terms, [](const Term& t) { return t.coefficient > 0; });
    if (leading_term != terms.end()) std::rotate(terms.begin(), leading_term, leading_term + 1);
    Expression result = build_term(terms[0]);
    for (Term& next : std::span(terms).subspan(1)) {
      const bool subtract =
          has_operator(Op::sub) && (next.coefficient < 0 || !has_operator(Op::add));
      if (subtract) next.coefficient = -next.coefficient;
      result = {subtract ? Op::sub : Op::add, std::move(result), build_term(next)};
    }
    return result;
  }

 private:
  [[nodiscard]] bool has_operator(Op op) const { return operators_.contains(op); }

  [[nodiscard]] std::optional<Sum> find_best_factorization(const Sum& terms) const {
    if (terms.size() < 2 || !has_operator(Op::mul)) return std::nullopt;
    std::optional<Sum> best;
    int min_node_count = build_sum(terms).get_node_count();
    const auto try_factor = [&](const Term& common) {
      std::optional<Sum> factored = factor_out(terms, common);
      const int node_count = factored ? build_sum(*factored).get_node_count() : min_node_count;
      if (node_count >= min_node_count) return;
      min_node_count = node_count;
      best = std::move(factored);
    };
    for (const Term& term : terms) {
      if (!is_unit_magnitude(term.coefficient)) try_factor({term.coefficient, {}});
      for (const Factor& factor : term.factors) try_factor({1, {factor}});
    }
    return best;
  }

  [[nodiscard]] Expression build_power(const Expression& base, double exponent) const {
    if (exponent == 1) return base;
    if (exponent == 0.5 && has_operator(Op::sqrt)) return {Op::sqrt, base};
    if (has_operator(Op::pow) || !is_half_integer(exponent) || exponent < 1 || exponent > 8) {
      return {Op::pow, base, Expression(exponent)};
    }
    return {Op::mul, build_power(base, exponent - 1), base};
  }

  // Builds exp(v log u) as u^v.
  [[nodiscard]] Expression build_exponential(Sum exponent) const {
    if (exponent.size() == 1 && has_operator(Op::pow)) {
      std::vector<Factor>& factors = exponent[0].factors;
      const auto log = std::ranges::find(factors, Op::log, &Factor::op);
      if (log != factors.end() && log->power == 1) {
        Expression base = build_sum(log->arguments[0]);
        factors.erase(log);
        return {Op::pow, std::move(base), build_sum(std::move(exponent))};
      }
    }
    if (has_operator(Op::exp)) return {Op::exp, build_sum(std::move(exponent))};
    return {Op::pow, Expression(std::numbers::e), build_sum(std::move(exponent))};
  }

  [[nodiscard]] Expression build_base(const Factor& factor) const {
    if (factor.op == Op::variable) return Expression::make_variable(factor.variable);
    const Sum& first = factor.arguments[0];
    if (factor.op == Op::add) return build_sum(first);
    if (factor.op == Op::exp) return build_exponential(first);
    if (factor.op == Op::abs && !has_operator(Op::abs))
      return build_power(build_power(build_sum(first), 2), 0.5);
    if (get_arity(factor.op) == 2)
      return {factor.op, build_sum(first), build_sum(factor.arguments[1])};
    if (!has_operator(factor.op) && (factor.op == Op::sin || factor.op == Op::cos)) {
      const bool is_sine = factor.op == Op::sin;
      Sum angle = first;
      if (!angle[0].factors.empty()) angle.insert(angle.begin(), Term{0, {}});
      angle[0].coefficient += (is_sine ? -0.5 : 0.5) * std::numbers::pi;
      return {is_sine ? Op::cos : Op::sin, build_sum(std::move(angle))};
    }
    return {factor.op, build_sum(first)};
  }

  // Groups factors whose exponents have the same magnitude, other than 1: v^2/c^2 becomes (v/c)^2.
  [[nodiscard]] std::vector<Factor> group_equal_powers(std::vector<Factor> factors) const {
    for (std::size_t i = 0; i < factors.size() && has_operator(Op::pow) && has_operator(Op::div);
         ++i) {
      const double magnitude = std::abs(factors[i].power);
      const auto has_same_magnitude = [&](const Factor& factor) {
        return std::abs(factor.power) == magnitude;
      };
      if (magnitude == 1 || std::ranges::count_if(factors, has_same_magnitude) < 2) continue;
      const bool has_numerator_factor = std::ranges::count(factors, magnitude, &Factor::power) > 0;
      const double shared_power = has_numerator_factor ? magnitude : -magnitude;
      Term grouped;
      std::ranges::copy_if(factors, std::back_inserter(grouped.factors), has_same_magnitude);
      for (Factor& factor : grouped.factors) factor.power /= shared_power;
      std::erase_if(factors, has_same_magnitude);
      factors.insert(factors.begin() + i, make_function_factor(Op::add, {grouped}, shared_power));
    }
    return factors;
  }

  // Moves a minus sign into a difference, if there is one: -(a - b) c becomes (b - a) c.
  static void absorb_sign(Term& term) {
    for (Factor& factor : term.factors) {
      if (term.coefficient > 0 || factor.op != Op::add || !is_unit_magnitude(factor.power))
        continue;
      Sum& argument = factor.arguments[0];
      if (std::ranges::none_of(argument, [](const Term& t) { return t.coefficient < 0; })) continue;
      argument = -1 * std::move(argument);
      term.coefficient = -term.coefficient;
    }
  }

  // Prefers x/3 to 0.3333333333333333*x.
  [[nodiscard]] bool should_print_as_division(double magnitude) const {
    if (!has_operator(Op::div) || magnitude == 1) return false;
    const double inverse = std::nearbyint(1 / magnitude);
    return !has_operator(Op::mul) ||
           (inverse < 100 && magnitude == 1 / inverse && !is_integer(1e4 / inverse));
  }

  [[nodiscard]] Expression build_term(Term term) const {
    if (term.factors.empty()) return Expression(term.coefficient);
    absorb_sign(term);
    const auto is_in_numerator = [&](const Factor& factor) {
      return factor.power > 0 || !has_operator(Op::div);
    };
    OptionalExpression numerator;
    OptionalExpression denominator;
    double coefficient = term.coefficient;
    if (should_print_as_division(std::abs(coefficient)) &&
        std::ranges::any_of(term.factors, is_in_numerator)) {
      denominator = Expression(has_operator(Op::mul) ? std::nearbyint(1 / std::abs(coefficient))
                                                     : 1 / std::abs(coefficient));
      coefficient = std::copysign(1, coefficient);
    }
    bool needs_negation = coefficient == -1 && has_operator(Op::neg);
    if (coefficient != 1 && !needs_negation) numerator = Expression(coefficient);
    for (const Factor& factor : group_equal_powers(std::move(term.factors))) {
      if (!is_in_numerator(factor)) {
        append_factor(denominator, build_power(build_base(factor), -factor.power));
        continue;
      }
      append_factor(numerator, build_power(build_base(factor), factor.power));
      if (std::exchange(needs_negation, false)) numerator = Expression(Op::neg, numerator.value());
    }
    Expression dividend = numerator.value_or(Expression(coefficient));
    return denominator ? Expression(Op::div, std::move(dividend), *denominator) : dividend;
  }

  OperatorSet operators_;
};

Sum make_product(Sum a, Sum b, double power_of_b) {
  return {Term{1,
               {make_function_factor(Op::add, std::move(a)),
                make_function_factor(Op::add, std::move(b), power_of_b)}}};
}

Sum convert_to_sum(const Expression& expression) {
  const Op op = expression.get_op();
  if (op == Op::constant) return make_constant_sum(expression.get_value());
  if (op == Op::variable)
    return make_single_factor_sum(make_variable_factor(expression.get_variable()));
  const Sum a = convert_to_sum(expression.get_child(0));
  if (op == Op::neg) return -1 * a;
  if (op == Op::sqrt) return make_single_factor_sum(make_function_factor(Op::add, a, 0.5));
  if (get_arity(op) == 1) return make_single_factor_sum(make_function_factor(op, a));
  const Sum b = convert_to_sum(expression.get_child(1));
  switch (op) {
    case Op::add:
      return a + b;
    case Op::sub:
      return a + -1 * b;
    case Op::mul:
      return make_product(a, b, 1);
    case Op::div:
      return make_product(a, b, -1);
    case Op::pow:
      if (expression.get_child(1).get_op() == Op::constant)
        return make_single_factor_sum(
            make_function_factor(Op::add, a, expression.get_child(1).get_value()));
      return make_single_factor_sum(make_function_factor(
          Op::exp, make_product(b, make_single_factor_sum(make_function_factor(Op::log, a)), 1)));
    default:
      return make_single_factor_sum(make_function_factor(op, a, b));
  }
}

}  // namespace

Expression to_expression(const Sum& sum, const OperatorSet& operators) {
  const ExpressionBuilder builder(operators);
  return builder.build_sum(builder.factorize(sum));
}

Sum to_form(const Expression& expression) {
  Sum sum = convert_to_sum(expression);
  simplify(sum);
  return sum;
}

}  // namespace unfog::symbolic
