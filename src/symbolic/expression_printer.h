// Prints expressions as text, LaTeX, Python or C. Constants round-trip exactly and parentheses
// preserve the evaluation order, so the printed formula is the one that was scored.
#pragma once

#include <span>
#include <string>

#include "symbolic/expression.h"

namespace unfog::symbolic {

// Returns the shortest decimal that round-trips to `value`.
std::string to_text(double value);

// Plain text, such as `0.5*sin(angle) - speed^2`. A name that is not an identifier, such as `flow
// %`, is quoted. Unnamed variables print as x0, x1, ...
std::string to_text(const Expression& expression, std::span<const std::string> names = {});

// LaTeX for math mode. The names of Greek letters become their symbols.
std::string to_latex(const Expression& expression, std::span<const std::string> names = {});

// Python that uses x[0], x[1], ..., the `math` module (as `math.sin`), and abs, min and max.
std::string to_python(const Expression& expression);

// C that uses x[0], x[1], ... and the functions of <math.h>.
std::string to_c(const Expression& expression);

}  // namespace unfog::symbolic
