#include "symbolic/archive.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "math/top_k.h"
#include "symbolic/constant_pruning.h"
#include "symbolic/evolution.h"

namespace unfog::symbolic {
namespace {

// A loss below this is recomputed in double precision.
constexpr double kSinglePrecisionMinLoss = 1e-9;

constexpr int kPreviewRowCount = 128;

}  // namespace

Archive::Archive(Dataset data, const OperatorSet& operators, OperationCount& operation_count)
    : data_(std::move(data)),
      quantization_(data_),
      operators_(operators),
      operation_count_(operation_count),
      float_optimizer_(PackedDataset<Float4>(data_.get_working_table()), operation_count),
      double_optimizer_(PackedDataset<double>(data_.get_working_table()), operation_count),
      preview_optimizer_(
          PackedDataset<double>(data_.get_refinement_table().get_first_rows(kPreviewRowCount)),
          operation_count),
      probe_optimizer_(PackedDataset<Float4>(data_.get_probe_table()), uncounted_operations_),
      refinement_optimizer_(PackedDataset<double>(data_.get_refinement_table()),
                            uncounted_operations_) {
  refit_and_insert(make_constant_sum(0.5), true);
}

Column Archive::get_row_weights(int row_count) const {
  Column weights = row_weights_;
  weights.resize(row_count, 1);
  return weights;
}

void Archive::update_row_weights() {
  if (best_individual_.loss <= kExactLoss) return;
  Column new_weights = quantization_.compute_row_weights(
      data_.to_original_units(best_individual_.form), operation_count_);
  if (new_weights == row_weights_) return;
  row_weights_ = std::move(new_weights);
  const auto apply_weights = [&]<class Real>(ConstantOptimizer<Real>& optimizer, const Table& table,
                                             OperationCount& operation_count) {
    optimizer = {{table, get_row_weights(table.get_row_count())}, operation_count};
  };
  apply_weights(float_optimizer_, data_.get_working_table(), operation_count_);
  apply_weights(double_optimizer_, data_.get_working_table(), operation_count_);
  apply_weights(preview_optimizer_, data_.get_refinement_table().get_first_rows(kPreviewRowCount),
                operation_count_);
  apply_weights(refinement_optimizer_, data_.get_refinement_table(), uncounted_operations_);
  std::vector<Sum> previous_forms = get_pareto_forms();
  population_ = {};
  best_individual_ = {};
  refit_and_insert(make_constant_sum(0.5), true);
  for (Sum& form : previous_forms) refit_and_insert(std::move(form), true);
}

double Archive::get_description_length(const Individual& individual) const {
  return compute_description_length(individual.loss, float_optimizer_.get_data().row_count,
                                    individual.parameter_count, individual.complexity);
}

// Returns the penalty, in nats, for an inexact formula that has a pole or is undefined near the
// data. It affects the ranking only when there are few rows.
double Archive::compute_singularity_penalty(Sum& form, double loss) {
  constexpr double kMaxPredictionRatio = 30;  // Relative to the largest target magnitude.
  constexpr double kMaxPenalty = 25;
  if (loss <= kExactLoss) return 0;
  if (probe_optimizer_.compute_loss(form) == kInfinity) return kMaxPenalty;
  const auto [min_target, max_target] = std::ranges::minmax(data_.get_working_table().targets);
  const Float4* values = probe_optimizer_.get_values(&form);
  double max_prediction = 0;
  for (int row = 0; row < probe_optimizer_.get_data().row_count; ++row) {
    max_prediction = std::max<double>(max_prediction, std::abs(get_lane(values, row)));
  }
  return kMaxPenalty *
         std::clamp(std::log(max_prediction / std::max({-min_target, max_target, 1e-30}) + 1e-30) /
                            std::log(kMaxPredictionRatio) * 2 -
                        1,
                    0., 1.);
}

// Fits the constants in double precision and prunes the insignificant ones. Returns the loss.
double Archive::refine_constants(Sum& form, ConstantOptimizer<double>& optimizer) const {
  double loss = optimizer.fit_constants(form, 8);
  simplify(form);
  for (int iteration = 0; iteration < 4 && loss < kInfinity; ++iteration) {
    const double max_loss_increase =
        4 * loss / std::max(optimizer.get_data().row_count, 100) + kExactLoss;
    Sum pruned = form;
    if (!prune_constants(pruned, optimizer, max_loss_increase)) break;
    simplify(pruned);
    const double pruned_loss = optimizer.fit_constants(pruned, 8);
    if (pruned_loss > loss + 2 * max_loss_increase || !is_expressible(pruned, operators_)) break;
    form = std::move(pruned);
    simplify(form);
    loss = pruned_loss;
  }
  return loss;
}

// Returns the loss after refitting, or infinity if it exceeds `loss_bound`.
double Archive::refit_constants(Sum& form, double loss_bound, bool full_refit) {
  double loss = float_optimizer_.compute_loss(form);
  if (loss == kInfinity) {
    // The formula may have overflowed single precision while inside its domain.
    loss = double_optimizer_.compute_loss(form) < kSinglePrecisionMinLoss ? 0 : kInfinity;
  } else if (full_refit || loss <= 4 * loss_bound + kSinglePrecisionMinLoss) {
    loss = float_optimizer_.fit_constants(form, full_refit ? 20 : 6);
  }
  if (loss < kSinglePrecisionMinLoss)
    loss = std::max(refine_constants(form, double_optimizer_), kExactLoss);
  simplify(form);
  return loss <= loss_bound ? loss : kInfinity;
}

void Archive::insert_warm_start(Sum form) {
  refit_and_insert(form, true);
  if (best_individual_.loss <= kExactLoss) return;
  free_unit_coefficients(form);
  refit_and_insert(std::move(form), true);
}

void Archive::refit_and_insert(Sum form, bool full_refit) {
  simplify(form);
  const int complexity = compute_complexity(form);
  if (complexity > kMaxComplexity || !is_expressible(form, operators_)) return;
  if (best_individual_.loss <= kExactLoss &&
      complexity > compute_complexity(best_individual_.form) + kComplexitySlack)
    return;
  const double loss = refit_constants(form, population_.get_loss_bound(complexity), full_refit);
  if (loss == kInfinity) return;
  float_optimizer_.compute_loss(form);
  Individual individual{form, loss, compute_complexity(form),
                        static_cast<int>(float_optimizer_.get_parameters().size())};
  // Exact formulas are ranked by printed node count. Without multiplication or addition, a formula
  // is expressible only if its coefficients round to ±1.
  if (loss <= kExactLoss || !operators_.contains(Op::mul) ||
      !(operators_.contains(Op::add) || operators_.contains(Op::sub))) {
    const Expression preview = finalize_formula(form, preview_optimizer_).formula.expression;
    if (!preview.uses_only_operators(operators_)) return;
    if (loss <= kExactLoss) individual.complexity = preview.get_node_count();
  }
  const int degrees_of_freedom =
      std::max(float_optimizer_.get_data().row_count - individual.parameter_count, 1);
  individual.loss *= std::exp(2 * compute_singularity_penalty(form, loss) / degrees_of_freedom);
  if (population_.get_loss_bound(individual.complexity) <= individual.loss ||
      !population_.try_insert(individual))
    return;
  finalized_formulas_[individual.complexity].reset();
  pareto_front_.clear();
  const bool are_both_exact = loss <= kExactLoss && best_individual_.loss <= kExactLoss;
  if (are_both_exact || best_individual_.loss == kInfinity ||
      get_description_length(individual) < get_description_length(best_individual_))
    best_individual_ = std::move(individual);
}

std::vector<Sum> Archive::get_pareto_forms() {
  std::vector<Sum> forms;
  for (const Individual* individual : population_.get_pareto_front())
    forms.push_back(individual->form);
  return forms;
}

std::vector<int> Archive::find_largest_residual_rows(Sum form, int count) {
  if (float_optimizer_.compute_loss(form) == kInfinity) return {};
  std::vector<float> absolute_residuals(float_optimizer_.get_data().row_count);
  for (int row = 0; row < float_optimizer_.get_data().row_count; ++row) {
    absolute_residuals[row] = std::abs(get_lane(float_optimizer_.get_residuals(), row));
  }
  return find_top_k(absolute_residuals, count);
}

// Expands offset variables if that shrinks the expression: 2 (t - 1700000000) + 3400000000 is 2 t.
void Archive::expand_offset_variables(Sum& form, ConstantOptimizer<double>& optimizer) const {
  const double loss_bound =
      optimizer.compute_loss(form) * (1 + 1. / optimizer.get_data().row_count) + kExactLoss;
  Sum expanded = data_.inline_offset_variables(form);
  round_constants(expanded, optimizer);
  simplify(expanded);
  if (optimizer.compute_loss(expanded) <= loss_bound &&
      data_.build_expression(expanded, operators_).get_node_count() <
          data_.build_expression(form, operators_).get_node_count()) {
    form = std::move(expanded);
  }
}

// Refines and rounds the constants and builds the expression. `score_formula` adds the scores.
Archive::FinalizedFormula Archive::finalize_formula(const Sum& form,
                                                    ConstantOptimizer<double>& optimizer) {
  FinalizedFormula result{data_.to_original_units(form)};
  refine_constants(result.form, optimizer);
  Sum rounded = result.form;
  round_constants(rounded, optimizer);
  simplify(rounded);
  if (data_.has_offset_variables()) expand_offset_variables(rounded, optimizer);
  result.loss = optimizer.compute_loss(rounded);
  for (const Parameter& parameter : optimizer.get_parameters()) {
    if (!is_unit_magnitude(*parameter.value)) ++result.parameter_count;
  }
  result.formula.expression = data_.build_expression(rounded, operators_);
  result.formula.node_count = result.formula.expression.get_node_count();
  optimizer.add_operations(2000 * (result.formula.node_count + 10 * result.parameter_count));
  return result;
}

Archive::FinalizedFormula Archive::score_formula(Sum form) {
  FinalizedFormula result = finalize_formula(form, refinement_optimizer_);
  ScoredFormula& formula = result.formula;
  formula.rmse = formula.expression.uses_only_operators(operators_)
                     ? data_.compute_rmse(formula.expression)
                     : kInfinity;
  const double normalized_rmse = formula.rmse == 0 ? 0 : formula.rmse / data_.get_target_stddev();
  formula.normalized_mse = normalized_rmse * normalized_rmse;
  const int row_count = refinement_optimizer_.get_data().row_count;
  // Exact formulas are ranked by node count only.
  const bool is_exact =
      formula.normalized_mse <= kExactLoss && result.parameter_count + 3 <= row_count;
  const bool is_weighted = is_quantization_limited() && !is_exact && formula.rmse < kInfinity;
  formula.description_length =
      compute_singularity_penalty(form, formula.normalized_mse) +
      compute_description_length(is_weighted ? result.loss : formula.normalized_mse, row_count,
                                 is_exact ? 0 : result.parameter_count, formula.node_count);
  return result;
}

const Archive::FinalizedFormula& Archive::get_finalized_formula(const Individual& individual) {
  std::optional<FinalizedFormula>& cached = finalized_formulas_[individual.complexity];
  if (!cached) cached = score_formula(individual.form);
  return *cached;
}

const std::vector<ScoredFormula>& Archive::get_pareto_front() {
  if (!pareto_front_.empty()) return pareto_front_;
  if (data_.get_target_stddev() == 0) {
    pareto_front_.push_back({Expression(data_.get_refinement_table().targets[0])});
    return pareto_front_;
  }
  std::vector<ScoredFormula> candidates{score_formula(make_constant_sum(0.5)).formula};
  for (const Individual* individual : population_.get_pareto_front())
    candidates.push_back(get_finalized_formula(*individual).formula);
  std::ranges::stable_sort(candidates, {},
                           [](const ScoredFormula& f) { return std::pair(f.node_count, f.rmse); });
  for (ScoredFormula& formula : candidates) {
    if (pareto_front_.empty() || (formula.rmse < pareto_front_.back().rmse &&
                                  pareto_front_.back().normalized_mse > kExactLoss)) {
      pareto_front_.push_back(std::move(formula));
    }
  }
  return pareto_front_;
}

ScoredFormula Archive::get_best_formula() {
  return *std::ranges::min_element(get_pareto_front(), {}, &ScoredFormula::description_length);
}

std::vector<Expression> Archive::sample_ensemble(int member_count, Random& random) {
  const ScoredFormula best_formula = get_best_formula();
  std::vector<Expression> formulas(member_count, best_formula.expression);
  // A margin of 12 nats is wide, because description length is unreliable when no formula is exact.
  // It shrinks with the row count: a few rows cannot give that much evidence against any formula.
  const double length_margin = std::min(12, data_.get_refinement_table().get_row_count() / 2);
  std::vector<const FinalizedFormula*> candidates;
  for (const Individual* individual : population_.get_pareto_front()) {
    const FinalizedFormula& candidate = get_finalized_formula(*individual);
    if (candidate.formula.description_length <= best_formula.description_length + length_margin)
      candidates.push_back(&candidate);
  }
  if (candidates.empty() || data_.get_target_stddev() == 0) return formulas;
  std::ranges::stable_sort(candidates, {},
                           [](const FinalizedFormula* f) { return f->formula.description_length; });
  for (int i = 1; i < member_count; ++i) {
    // The Bayesian bootstrap (Rubin 1981) drops no row, so every constant stays identifiable on
    // small data sets.
    Column bootstrap_weights = get_row_weights(data_.get_refinement_table().get_row_count());
    for (double& weight : bootstrap_weights)
      weight *= std::sqrt(-std::log(random.sample_uniform()));
    Sum form = candidates[i % candidates.size()]->form;
    ConstantOptimizer<double>({data_.get_refinement_table(), std::move(bootstrap_weights)},
                              uncounted_operations_)
        .fit_constants(form, 3);
    simplify(form);
    Expression refitted = data_.build_expression(form, operators_);
    if (refitted.uses_only_operators(operators_)) formulas[i] = std::move(refitted);
  }
  return formulas;
}

}  // namespace unfog::symbolic
