// Mutations guided by least squares.
//
// Adding c·t to any sum in a formula changes the prediction by about c·a·t, where a is that sum's
// adjoint. One step of orthogonal least squares (Chen, Billings and Luo 1989) on the columns a·t
// therefore ranks every library term t for that sum, accounting for a refit of all other constants.
// For the outermost sum this is ordinary sparse regression. In a denominator it is the linear
// problem y·D = N, and in an exponent it is a regression on logarithms.
//
// Each mutation takes a formula `form` and a `target_sum` within it, and returns false on failure.
#pragma once

#include <vector>

#include "symbolic/orthonormal_basis.h"
#include "symbolic/term_library.h"

namespace unfog::symbolic {

class GuidedMutator {
 public:
  GuidedMutator(ConstantOptimizer<Float4>& optimizer, const TermLibrary& library, Random& random)
      : optimizer_(optimizer),
        library_(library),
        random_(random),
        vector_count_(optimizer.get_data().vector_count) {}

  // Adds the best library term, or the best product of a library term and a term of `target_sum`.
  bool add_term(Sum& form, Sum& target_sum);
  // Replaces a term, or some of its factors, with the best library term.
  bool replace_term(Sum& form, Sum& target_sum);
  // Adds a sinusoid, or multiplies a term by one, at the best frequency of a grid.
  bool add_sinusoid(Sum& form, Sum& target_sum);
  // Bounds `target_sum` with `op` (min or max) by the best of several constants and univariate
  // lines.
  bool add_clamp(Sum& form, Sum& target_sum, Op op);

 private:
  struct ScoredEntry {
    int entry_index = -1;
    double coefficient = 0;
    double score = 0;
  };

  bool linearize(Sum& form, const Sum& target_sum, const Term* removed_term);

  bool set_multiplier(Term& term);
  ScoredEntry find_best_entry(int entry_count);
  bool insert_best_term(Sum& target_sum, std::vector<Term> multipliers);
  double compute_sinusoid_gain(const Float4* angles, float frequency, double& sin_coefficient,
                               double& cos_coefficient);

  ConstantOptimizer<Float4>& optimizer_;
  const TermLibrary& library_;
  Random& random_;
  int vector_count_;
  OrthonormalBasis basis_;  // Spans the columns of the Jacobian.
  std::vector<Float4> residuals_, adjoints_, multiplier_column_, scratch_;
};

}  // namespace unfog::symbolic
