#include "symbolic/canonical_form.h"

#include <cmath>
#include <utility>

#include "symbolic/vector_ops.h"

namespace unfog::symbolic {
namespace {

std::weak_ordering compare_numbers(double a, double b) {
  if (a < b) return std::weak_ordering::less;
  return a > b ? std::weak_ordering::greater : std::weak_ordering::equivalent;
}

std::weak_ordering compare_sums(const Sum& a, const Sum& b) {
  if (a.size() != b.size()) return a.size() <=> b.size();
  for (std::size_t i = 0; i < a.size(); ++i) {
    auto order = compare_products(a[i], b[i]);
    if (std::is_eq(order)) order = compare_numbers(a[i].coefficient, b[i].coefficient);
    if (std::is_neq(order)) return order;
  }
  return std::weak_ordering::equivalent;
}

int compute_argument_complexity(const Sum& sum) {
  int complexity = -1;
  for (const Term& term : sum) {
    complexity += compute_complexity(term);
    if (term.factors.empty()) {
      complexity += is_unit_magnitude(term.coefficient) ? 2 : 3;
    } else if (!is_unit_magnitude(term.coefficient)) {
      complexity += 2;
    }
  }
  return sum.empty() ? 1 : complexity;
}

void append_sums(Sum& sum, std::vector<Sum*>& sums) {
  sums.push_back(&sum);
  for (Term& term : sum) {
    for (Factor& factor : term.factors) {
      for (Sum& argument : factor.arguments) append_sums(argument, sums);
    }
  }
}

}  // namespace

Factor make_variable_factor(int variable, double power) {
  return {.variable = variable, .power = power};
}

Factor make_function_factor(Op op, Sum argument, double power) {
  Factor factor{.op = op, .power = power};
  factor.arguments.push_back(std::move(argument));
  return factor;
}

Factor make_function_factor(Op op, Sum first, Sum second) {
  Factor factor = make_function_factor(op, std::move(first));
  factor.arguments.push_back(std::move(second));
  return factor;
}

Sum make_constant_sum(double value) { return {Term{value, {}}}; }

Sum make_single_factor_sum(Factor factor, double coefficient) {
  Sum sum = make_constant_sum(coefficient);
  sum[0].factors.push_back(std::move(factor));
  return sum;
}

Sum operator+(Sum a, const Sum& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

Sum operator*(double scale, Sum sum) {
  for (Term& term : sum) term.coefficient *= scale;
  return sum;
}

Term operator*(Term a, const Term& b) {
  a.coefficient *= b.coefficient;
  a.factors.insert(a.factors.end(), b.factors.begin(), b.factors.end());
  return a;
}

Term invert_term(Term term) {
  term.coefficient = 1 / term.coefficient;
  for (Factor& factor : term.factors) factor.power = -factor.power;
  return term;
}

std::weak_ordering compare_bases(const Factor& a, const Factor& b) {
  if (a.op != b.op) return a.op <=> b.op;
  for (std::size_t i = 0; i < a.arguments.size(); ++i) {
    const auto order = compare_sums(a.arguments[i], b.arguments[i]);
    if (std::is_neq(order)) return order;
  }
  return a.variable <=> b.variable;
}

std::weak_ordering compare_products(const Term& a, const Term& b) {
  if (a.factors.size() != b.factors.size()) return a.factors.size() <=> b.factors.size();
  for (std::size_t i = 0; i < a.factors.size(); ++i) {
    auto order = compare_bases(a.factors[i], b.factors[i]);
    if (std::is_eq(order)) order = compare_numbers(a.factors[i].power, b.factors[i].power);
    if (std::is_neq(order)) return order;
  }
  return std::weak_ordering::equivalent;
}

bool is_unit_magnitude(double coefficient) { return std::abs(coefficient) == 1; }
bool is_half_integer(double power) { return is_integer(2 * power); }

void free_unit_coefficients(Sum& sum) {
  // Differs between terms; otherwise their ratios would still be ±1.
  double perturbation = 1;
  for (Term* term : collect_terms(sum)) {
    perturbation += 1e-6;
    if (is_unit_magnitude(term->coefficient)) term->coefficient *= perturbation;
  }
}

int compute_complexity(const Term& term) {
  int complexity = 0;
  for (const Factor& factor : term.factors) {
    complexity += factor.op == Op::add ? 1 : 2;
    for (const Sum& argument : factor.arguments)
      complexity += compute_argument_complexity(argument);
    if (!is_half_integer(factor.power)) {
      complexity += 4;
    } else if (!is_unit_magnitude(factor.power)) {
      complexity += std::abs(factor.power) <= 2 ? 1 : 2;
    }
  }
  return complexity;
}

int compute_complexity(const Sum& sum) {
  int complexity = 0;
  for (const Term& term : sum) complexity += 2 + compute_complexity(term);
  return complexity;
}

std::vector<Sum*> collect_sums(Sum& sum) {
  std::vector<Sum*> sums;
  sums.reserve(8);
  append_sums(sum, sums);
  return sums;
}

std::vector<Term*> collect_terms(Sum& sum) {
  std::vector<Term*> terms;
  for (Sum* nested_sum : collect_sums(sum)) {
    for (Term& term : *nested_sum) terms.push_back(&term);
  }
  return terms;
}

std::vector<Term*> collect_inner_terms(Sum& sum) {
  std::vector<Term*> terms = collect_terms(sum);
  terms.erase(terms.begin(), terms.begin() + std::ssize(sum));
  return terms;
}

std::vector<Factor*> collect_factors(Sum& sum) {
  std::vector<Factor*> factors;
  for (Term* term : collect_terms(sum)) {
    for (Factor& factor : term->factors) factors.push_back(&factor);
  }
  return factors;
}

void scale_variables(Sum& sum, std::span<const double> scales) {
  for (Term* term : collect_terms(sum)) {
    for (const Factor& factor : term->factors) {
      if (factor.op != Op::variable) continue;
      term->coefficient *= std::pow(scales[factor.variable], factor.power);
    }
  }
}

}  // namespace unfog::symbolic
