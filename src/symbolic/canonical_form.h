// The search's canonical form of a formula: a sum of terms, each a coefficient times powers of
// factors. Formulas that differ only in operand order or grouping have the same form, so like terms
// merge and every constant has a fixed role.
#pragma once

#include <compare>
#include <span>
#include <vector>

#include "symbolic/operators.h"

namespace unfog::symbolic {

struct Term;
using Sum = std::vector<Term>;  // An empty sum is zero.

// A variable, a parenthesized sum (`add`), or sin, cos, exp, log, abs, min or max of sums.
struct Factor {
  Op op = Op::variable;
  int variable = 0;
  double power = 1;
  std::vector<Sum> arguments;
};

struct Term {
  double coefficient = 1;
  std::vector<Factor> factors;
};

Factor make_variable_factor(int variable, double power = 1);
Factor make_function_factor(Op op, Sum argument, double power = 1);
Factor make_function_factor(Op op, Sum first, Sum second);
Sum make_constant_sum(double value);
Sum make_single_factor_sum(Factor factor, double coefficient = 1);
Sum operator+(Sum a, const Sum& b);
Sum operator*(double scale, Sum sum);
Term operator*(Term a, const Term& b);
Term invert_term(Term term);

// Total orders. `compare_bases` ignores the top-level powers, and `compare_products` the top-level
// coefficients.
std::weak_ordering compare_bases(const Factor& a, const Factor& b);
std::weak_ordering compare_products(const Term& a, const Term& b);

// Rewrites `sum` in canonical form, preserving its value wherever it was defined.
void simplify(Sum& sum);

// An inner coefficient of ±1 and an exponent that is a multiple of 0.5 are fixed structure. All
// other constants are free parameters, as are all coefficients of the outermost sum.
bool is_unit_magnitude(double coefficient);
bool is_half_integer(double power);
// Perturbs the coefficients that equal ±1, which makes them free parameters.
void free_unit_coefficients(Sum& sum);

// The complexity measure of the search, which approximates the printed node count.
int compute_complexity(const Sum& sum);
int compute_complexity(const Term& term);

// Pointers to every sum, term or factor of `sum`, outermost first.
std::vector<Sum*> collect_sums(Sum& sum);
std::vector<Term*> collect_terms(Sum& sum);
std::vector<Term*> collect_inner_terms(Sum& sum);  // Excludes the top-level terms.
std::vector<Factor*> collect_factors(Sum& sum);

// Substitutes scales[i] · xᵢ for each variable xᵢ.
void scale_variables(Sum& sum, std::span<const double> scales);

}  // namespace unfog::symbolic
