#include "symbolic/evolution.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "symbolic/algebraic_rewrite.h"
#include "symbolic/constant_pruning.h"
#include "symbolic/sampling.h"

namespace unfog::symbolic {
namespace {

constexpr double kLossFloor = 10 * ConstantOptimizer<Float4>::kLossFloor;

// Transforms the targets by `config.target_power`. The row weights are proportional to the inverse
// derivative of the transform, so weighted residuals approximate those of the original target.
PackedDataset<Float4> pack_transformed_targets(Table table, const EvolutionConfig& config,
                                               double sign) {
  Column magnitudes = table.targets;
  for (double& magnitude : magnitudes) magnitude = std::abs(magnitude);
  std::ranges::sort(magnitudes);
  const double regularizer = config.target_power == 0 ? 0
                                                      : 0.3 * magnitudes[magnitudes.size() / 4] +
                                                            1e-6 * magnitudes.back() + 1e-30;
  Column weights;
  for (double& y : table.targets) {
    const double magnitude = std::abs(y);
    const double inverse_derivative =
        std::pow(magnitude + (config.target_power > 1 ? regularizer : 0), 1 - config.target_power);
    weights.push_back(inverse_derivative /
                      (config.use_relative_error ? magnitude + regularizer : 1));
    if (config.target_power == 1) continue;
    y = config.target_power == 0 ? std::log(sign * y) : std::pow(sign * y, config.target_power);
  }
  return {table, std::move(weights)};
}

}  // namespace

bool is_expressible(Sum& form, const OperatorSet& operators) {
  return std::ranges::all_of(collect_factors(form), [&](const Factor* factor) {
    const double power = factor->power;
    if (std::abs(power) > 12 ||
        (factor->op > Op::add && !is_operator_available(factor->op, operators))) {
      return false;
    }
    return operators.contains(Op::pow) ||
           (is_half_integer(power) && (is_integer(power) || operators.contains(Op::sqrt)) &&
            (power > 0 || operators.contains(Op::div)));
  });
}

Evolution::Evolution(const Table& table, const EvolutionConfig& config,
                     const OperatorSet& operators, std::vector<Sum> building_blocks,
                     const Random& random, OperationCount& operation_count)
    : config_(config),
      operators_(operators),
      target_sign_(std::copysign(1, table.targets[0])),
      building_blocks_(std::move(building_blocks)),
      random_(random),
      optimizer_(pack_transformed_targets(table, config, target_sign_), operation_count),
      library_(optimizer_, operators, building_blocks_, config.operator_level, random_),
      variation_(optimizer_, library_, operators, random_),
      power_law_(optimizer_, library_, random_) {
  Sum zero_formula;
  population_.try_insert(
      {.loss = std::min(optimizer_.compute_loss(zero_formula), 1e30), .is_new = false});
  add_candidate(make_constant_sum(0.5));
  for (const double exponent_step : {1., 0.5})
    add_candidate({power_law_.fit_monomial(exponent_step)});
}

// Fits `form` and tries to insert it into the population. Returns its loss, or infinity if it is
// rejected early.
double Evolution::fit_and_insert(Sum& form) {
  simplify(form);
  const int initial_complexity = compute_complexity(form);
  if (initial_complexity > config_.max_complexity + 10 || !is_expressible(form, operators_))
    return kInfinity;
  const double loss_bound = population_.get_loss_bound(initial_complexity);
  double loss = optimizer_.fit_constants(form, 4);
  const int parameter_count = static_cast<int>(optimizer_.get_parameters().size());
  if (loss > 30. * loss_bound + kLossFloor ||
      parameter_count >= std::max(optimizer_.get_data().row_count, 2)) {
    return kInfinity;
  }
  if (!optimizer_.has_converged())
    loss = optimizer_.fit_constants(form, loss < 2 * loss_bound ? 20 : 4);
  if (loss > 3 * loss_bound + kLossFloor || loss == kInfinity) return kInfinity;
  if (remove_inactive_branch(form, optimizer_)) return fit_and_insert(form);
  simplify(form);
  loss = std::max(loss, kLossFloor);
  const int complexity = compute_complexity(form);
  if (complexity > config_.max_complexity ||
      !population_.try_insert({form, loss, complexity, parameter_count})) {
    return loss;
  }
  // Scored as if on 32 rows, so that adding terms for small gains does not count as progress.
  const double description_length = compute_description_length(loss, 32, 0, complexity);
  if (description_length < best_description_length_ - 1) {
    best_description_length_ = description_length;
    stalled_child_count_ = 0;
  }
  return loss;
}

void Evolution::add_candidate(Sum form) {
  double loss = fit_and_insert(form);
  for (int iteration = 0; iteration < 8 && loss < kInfinity; ++iteration) {
    if (!prune_constants(form, optimizer_, 0.4 * loss + 10 * kLossFloor)) break;
    loss = fit_and_insert(form);
  }
}

void Evolution::generate_child() {
  ++stalled_child_count_;
  // Once a formula is exact, the remaining objective is to reduce its size.
  const bool should_shrink =
      population_.get_loss_bound(kMaxComplexity) == kLossFloor && sample_bernoulli(0.5F, random_);
  Sum child = should_shrink ? sample_element(population_.get_tied_individuals(), random_)->form
                            : population_.select_parent(random_).form;
  optimizer_.add_operations(1000);
  if (should_shrink && sample_bernoulli(0.5F, random_)) {
    if (apply_random_rewrite(child, random_)) add_candidate(std::move(child));
    return;
  }
  if (config_.target_power != 0 && sample_bernoulli(0.06F, random_))
    return add_candidate({power_law_.fit_with_nonlinear_factors(std::move(child))});
  const bool use_building_block = !building_blocks_.empty() && sample_bernoulli(0.3F, random_);
  const Sum donor = use_building_block
                        ? sample_element(building_blocks_, random_)
                        : sample_element(population_.get_pareto_front(), random_)->form;
  if (!variation_.mutate(child, donor)) return;
  // Some mutations reduce the loss only in combination with a second one.
  if (sample_bernoulli(0.25F, random_)) {
    simplify(child);
    if (compute_complexity(child) > config_.max_complexity ||
        optimizer_.fit_constants(child, 4) == kInfinity)
      return;
    if (!variation_.mutate(child, donor)) return;
  }
  add_candidate(std::move(child));
}

std::vector<Sum> Evolution::take_new_front() {
  std::vector<Sum> new_forms;
  std::vector<Individual*> individuals = population_.get_pareto_front();
  std::ranges::copy(population_.get_tied_individuals(), std::back_inserter(individuals));
  for (Individual* individual : individuals) {
    if (!std::exchange(individual->is_new, false)) continue;
    const int power = config_.target_power;
    if (power == 1) {
      new_forms.push_back(individual->form);
      continue;
    }
    const Sum& form = individual->form;
    new_forms.push_back(
        make_single_factor_sum(power == 0 ? make_function_factor(Op::exp, form)
                                          : make_function_factor(Op::add, form, 1. / power),
                               target_sign_));
    if (std::abs(power) != 2 || form.size() != 1) continue;
    // The form with distributed roots comes first, so that it wins a tie.
    new_forms.push_back(new_forms.back());
    distribute_roots(new_forms[new_forms.size() - 2]);
  }
  return new_forms;
}

}  // namespace unfog::symbolic
