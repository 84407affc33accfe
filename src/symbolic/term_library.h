// Candidate terms for mutation, with their values on the run's rows, computed once per run.
//
// The atoms are the powers and functions of each variable and of the sums, differences and products
// of two variables, and the factors of earlier formulas. The other entries are products of two
// atoms, ratios of several variables, and nonlinear factors. If there are too many, each run
// samples a subset.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "math/random.h"
#include "symbolic/constant_optimizer.h"

namespace unfog::symbolic {

class TermLibrary {
 public:
  struct CandidateTerm {
    Term term;
    int complexity;
    double rms;  // Root mean square of the term's values.
  };

  // `operator_level` 0 includes only powers, 1 adds sin and cos, and 2 includes all operators.
  TermLibrary(ConstantOptimizer<Float4>& optimizer, const OperatorSet& operators,
              std::span<const Sum> building_blocks, int operator_level, Random& random);

  [[nodiscard]] int size() const { return static_cast<int>(entries_.size()); }
  // Entry 0 is the constant 1, and the atoms follow it. The count includes the constant.
  [[nodiscard]] int get_atom_count() const { return atom_count_; }
  [[nodiscard]] const CandidateTerm& operator[](int index) const { return entries_[index]; }
  // The per-row values of entry `index`, divided by its `rms`.
  [[nodiscard]] const Float4* get_values(int index) const {
    return &values_[index * vector_count_];
  }

  // Whether `variable` is positive on every row.
  [[nodiscard]] bool is_positive(int variable) const { return is_positive_[variable]; }
  // Samples a product or ratio of variables, the typical function argument in physics formulas.
  [[nodiscard]] int sample_ratio_index(Random& random) const;
  // Samples a function of a product u, such as 1 - u, ln(1 + u) or exp(u) - 1. If `argument` is not
  // null, u is derived from it.
  [[nodiscard]] Factor sample_nonlinear_factor(const Term* argument, Random& random) const;
  // Samples a non-constant entry by tournament selection on complexity.
  [[nodiscard]] int sample_entry_index(Random& random) const;

 private:
  struct TermLess {
    bool operator()(const Term& a, const Term& b) const { return compare_products(a, b) < 0; }
  };

  void add_entry(Term term);
  void add_entry(Factor factor) { add_entry(Term{1, {std::move(factor)}}); }
  void add_powers(int variable);
  void add_functions(const Sum& argument);
  void add_pair_entries(int first, int second);
  void add_ratios(std::span<const int> variables, Random& random);
  void add_products(std::span<const int> atom_indices, int max_count, Random& random);

  ConstantOptimizer<Float4>* optimizer_;
  OperatorSet operators_;
  int operator_level_;
  int vector_count_;
  int atom_count_ = 0;
  std::vector<bool> is_positive_;
  std::vector<int> ratio_indices_;
  std::vector<CandidateTerm> entries_;
  std::vector<Float4> values_;
  std::set<Term, TermLess> seen_terms_;
};

}  // namespace unfog::symbolic
