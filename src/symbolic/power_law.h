// Models the target as one product of powers of the variables and of one or two nonlinear factors,
// such as 1 - u or exp(u) - 1. The model is linear in log space for any exponents, so orthogonal
// least squares ranks hundreds of candidate factors at the cost of a few nonlinear fits.
#pragma once

#include <vector>

#include "symbolic/orthonormal_basis.h"
#include "symbolic/term_library.h"

namespace unfog::symbolic {

class PowerLawRegression {
 public:
  PowerLawRegression(ConstantOptimizer<Float4>& optimizer, const TermLibrary& library,
                     Random& random);

  // Fits powers of the variables only, and rounds the exponents to multiples of `exponent_step`.
  Term fit_monomial(double exponent_step);
  // Keeps some factors of `parent`, and adds nonlinear factors whose arguments come from the
  // library or from `parent`.
  Term fit_with_nonlinear_factors(Sum parent);

 private:
  bool compute_log_values(const Factor& factor, std::vector<Float4>& log_values);
  bool try_add_factor(const Factor& factor);
  void reset_to_variables();
  void add_best_nonlinear_factor(const std::vector<Term*>& arguments);
  Term solve_exponents(double exponent_step);

  ConstantOptimizer<Float4>& optimizer_;
  const TermLibrary& library_;
  Random& random_;
  int vector_count_;
  std::vector<Float4> mask_;  // Zero on padding and where the target is zero.
  std::vector<Float4> log_targets_;
  std::vector<Factor> factors_;
  std::vector<std::vector<Float4>> columns_;  // The intercept's column, then one per factor.
  OrthonormalBasis basis_;
};

}  // namespace unfog::symbolic
