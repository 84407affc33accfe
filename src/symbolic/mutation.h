// Variation operators: guided mutation (guided_mutation.h), random mutation and crossover.
#pragma once

#include "symbolic/guided_mutation.h"

namespace unfog::symbolic {

class VariationOperator {
 public:
  VariationOperator(ConstantOptimizer<Float4>& optimizer, const TermLibrary& library,
                    const OperatorSet& operators, Random& random)
      : optimizer_(optimizer),
        library_(library),
        operators_(operators),
        random_(random),
        guided_mutator_(optimizer, library, random) {}

  // Applies one randomly chosen operator to `form`, which may copy a subexpression of `donor`.
  // Returns false if the operator was not applicable. The caller must simplify and fit the result.
  bool mutate(Sum& form, const Sum& donor);

 private:
  bool add_term(Sum& form);
  bool replace_term(Sum& form);
  bool add_correction_factor(Sum& form);
  bool extend_factor(Sum& form);
  bool add_sinusoid(Sum& form);
  bool add_clamp(Sum& form);
  bool mutate_exponents(Sum& form);
  bool refit_exponents(Sum& form, const std::vector<Term*>& terms);
  bool mutate_coefficients(Sum& form);
  bool add_function(Sum& form);
  bool replace_function(Sum& form);
  bool wrap_in_function(Sum& form);
  bool mutate_factor(Sum& form);
  bool remove_subexpression(Sum& form);
  bool apply_crossover(Sum& form);
  bool apply_rewrite(Sum& form);

  Sum& sample_sum(Sum& form);
  Term& sample_product(Sum& form);
  double sample_exponent();
  Factor sample_function(Sum argument);
  Term sample_argument(Sum& form);

  ConstantOptimizer<Float4>& optimizer_;
  const TermLibrary& library_;
  OperatorSet operators_;
  Random& random_;
  GuidedMutator guided_mutator_;
  const Sum* donor_ = nullptr;
};

}  // namespace unfog::symbolic
