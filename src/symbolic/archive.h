// The best formulas of all evolution runs, scored on the same rows, and their printed expressions.
#pragma once

#include <optional>
#include <vector>

#include "symbolic/constant_optimizer.h"
#include "symbolic/dataset.h"
#include "symbolic/population.h"
#include "symbolic/quantization_weights.h"
#include "symbolic/search.h"

namespace unfog::symbolic {

class Archive {
 public:
  Archive(Dataset data, const OperatorSet& operators, OperationCount& operation_count);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  [[nodiscard]] const Dataset& get_dataset() const { return data_; }

  // Refits `form`, which is in working units, and inserts it if it is the best of its complexity.
  void try_insert(Sum form) { refit_and_insert(std::move(form), false); }
  // Like `try_insert`, for a formula fitted to other data, whose constants may be far from optimal.
  void insert_warm_start(Sum form);

  // Weights the rows by quantization error if that explains the best individual's residuals, and
  // uniformly otherwise. Rescores every individual if the weights change.
  void update_row_weights();
  [[nodiscard]] bool is_quantization_limited() const { return !row_weights_.empty(); }

  // The Pareto front in working units, by ascending complexity.
  [[nodiscard]] std::vector<Sum> get_pareto_forms();
  // The individual of minimum description length.
  [[nodiscard]] const Individual& get_best_individual() const { return best_individual_; }
  [[nodiscard]] double get_description_length(const Individual& individual) const;
  // Returns the `count` working rows with the largest absolute residuals, in descending order.
  std::vector<int> find_largest_residual_rows(Sum form, int count);

  // These three do not add to the operation count and do not affect later search steps.
  const std::vector<ScoredFormula>& get_pareto_front();
  ScoredFormula get_best_formula();
  std::vector<Expression> sample_ensemble(int member_count, Random& random);

 private:
  struct FinalizedFormula {
    Sum form;  // In original units.
    ScoredFormula formula;
    int parameter_count = 0;
    double loss = 0;  // Uses the row weights.
  };

  [[nodiscard]] Column get_row_weights(int row_count) const;
  double compute_singularity_penalty(Sum& form, double loss);
  double refine_constants(Sum& form, ConstantOptimizer<double>& optimizer) const;
  void refit_and_insert(Sum form, bool full_refit);
  double refit_constants(Sum& form, double loss_bound, bool full_refit);
  FinalizedFormula finalize_formula(const Sum& form, ConstantOptimizer<double>& optimizer);
  void expand_offset_variables(Sum& form, ConstantOptimizer<double>& optimizer) const;
  FinalizedFormula score_formula(Sum form);
  const FinalizedFormula& get_finalized_formula(const Individual& individual);

  Dataset data_;
  QuantizationModel quantization_;
  Column row_weights_;  // One per refinement row; empty if uniform.
  OperatorSet operators_;
  OperationCount& operation_count_;
  OperationCount uncounted_operations_ = 0;
  ConstantOptimizer<Float4> float_optimizer_;    // On the working table.
  ConstantOptimizer<double> double_optimizer_;   // On the working table.
  ConstantOptimizer<double> preview_optimizer_;  // On the first refinement rows.
  ConstantOptimizer<Float4> probe_optimizer_;
  ConstantOptimizer<double> refinement_optimizer_;
  Population population_;
  Individual best_individual_;
  std::array<std::optional<FinalizedFormula>, kMaxComplexity + 1> finalized_formulas_;
  std::vector<ScoredFormula> pareto_front_;  // A cache; empty when stale.
};

}  // namespace unfog::symbolic
