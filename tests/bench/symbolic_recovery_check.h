// Checks whether an expression recovers the ground-truth formula.
#pragma once

#include "symbolic/constant_optimizer.h"
#include "symbolic/form_conversion.h"
#include "symbolic_problems.h"

namespace unfog::symbolic::bench {

// Requires a relative RMSE below 1e-6 on the extrapolation set, with at most twice the ground
// truth's node count.
inline bool is_exact_recovery(const Expression& expression, const RegressionDataset& dataset) {
  const RegressionDataset extrapolation_set = make_extrapolation_set(dataset);
  const double error =
      (expression.evaluate(extrapolation_set.inputs) - extrapolation_set.targets).stableNorm();
  return expression.get_node_count() <= 2 * dataset.ground_truth.get_node_count() &&
         error < 1e-6 * extrapolation_set.targets.stableNorm();
}

// Requires exact recovery after refitting the constants to the noiseless targets. To reject
// redundant terms, the refit must change no coefficient by more than 25%.
inline bool has_correct_structure(const Expression& expression, const RegressionDataset& dataset) {
  Table table;
  const Eigen::VectorXd noiseless_targets = dataset.ground_truth.evaluate(dataset.inputs);
  table.targets.assign(noiseless_targets.begin(), noiseless_targets.end());
  for (int j = 0; j < dataset.inputs.cols(); ++j) {
    table.inputs.emplace_back(dataset.inputs.col(j).begin(), dataset.inputs.col(j).end());
  }
  Sum form = to_form(expression);
  Sum original_form = form;
  OperationCount operation_count = 0;
  ConstantOptimizer<double>(PackedDataset<double>(table), operation_count).fit_constants(form, 50);
  const auto is_close = [](const Term* a, const Term* b) {
    return std::abs(a->coefficient - b->coefficient) <= std::abs(b->coefficient) / 4;
  };
  const RegressionDataset extrapolation_set = make_extrapolation_set(dataset);
  const double error =
      (to_expression(form).evaluate(extrapolation_set.inputs) - extrapolation_set.targets)
          .stableNorm();
  return std::ranges::equal(collect_terms(form), collect_terms(original_form), is_close) &&
         expression.get_node_count() <= 2 * dataset.ground_truth.get_node_count() &&
         error < 1e-6 * extrapolation_set.targets.stableNorm();
}

}  // namespace unfog::symbolic::bench
