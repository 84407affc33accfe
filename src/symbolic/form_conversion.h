// Conversion between the canonical form and the expression tree.
#pragma once

#include "symbolic/canonical_form.h"
#include "symbolic/expression.h"

namespace unfog::symbolic {

// Builds a compact tree for the simplified `sum`, extracting common factors and exponents. An
// operator outside `operators` is expressed with others where possible (x*x for x^2). Otherwise it
// stays in the tree, and `Expression::uses_only_operators` returns false.
Expression to_expression(const Sum& sum, const OperatorSet& operators = {});

// Returns the simplified canonical form of `expression`.
Sum to_form(const Expression& expression);

}  // namespace unfog::symbolic
