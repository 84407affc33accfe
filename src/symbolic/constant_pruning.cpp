#include "symbolic/constant_pruning.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <numbers>
#include <tuple>

namespace unfog::symbolic {
namespace {

using Role = Parameter::Role;

constexpr double kHalfPi = std::numbers::pi / 2;

struct ParameterChange {
  int index = -1;
  double value = 0;
  double loss_increase = kInfinity;
  int digits = 0;
};

// The quadratic model of the loss around a fit. `apply_change` modifies the formula in place.
class ObsPruner {
 public:
  template <class Real>
  ObsPruner(Sum& form, ConstantOptimizer<Real>& optimizer) {
    if (optimizer.compute_loss(form) == kInfinity || !optimizer.compute_jacobian()) return;
    parameters_ = optimizer.get_parameters();
    covariance_ = optimizer.get_normal_equations().compute_inverse(
        std::is_same_v<Real, Float4> ? 1e-6 : 1e-13);
    optimizer.add_operations(get_parameter_count() * get_parameter_count() * get_parameter_count());
    // A fit does not produce exactly ±1: `simplify` normalized this parameter, so it is fixed.
    for (int i = 0; i < get_parameter_count(); ++i) {
      if (is_free(i) && is_unit_magnitude(get_value(i))) apply_change({i, get_value(i)});
    }
  }

  [[nodiscard]] int get_parameter_count() const { return static_cast<int>(covariance_.size()); }
  [[nodiscard]] bool is_free(int i) const { return covariance_[i][i] > 0; }
  [[nodiscard]] double get_value(int i) const { return *parameters_[i].value; }
  [[nodiscard]] Role get_role(int i) const { return parameters_[i].role; }

  [[nodiscard]] ParameterChange evaluate_change(int i, double new_value) const {
    return {i, new_value,
            (new_value - get_value(i)) * (new_value - get_value(i)) / covariance_[i][i]};
  }

  void apply_change(const ParameterChange& change) {
    const std::vector<double> column = covariance_[change.index];
    const double shift = change.value - get_value(change.index);
    for (int i = 0; i < get_parameter_count(); ++i) {
      const double compensation_ratio = column[i] / column[change.index];
      *parameters_[i].value += compensation_ratio * shift;
      for (int j = 0; j < get_parameter_count(); ++j) {
        covariance_[i][j] =
            j == change.index ? 0 : covariance_[i][j] - compensation_ratio * column[j];
      }
    }
    *parameters_[change.index].value = change.value;
  }

 private:
  std::vector<Parameter> parameters_;
  std::vector<std::vector<double>> covariance_;
};

ParameterChange find_cheapest_pruning(const ObsPruner& pruner) {
  ParameterChange best;
  const auto update_best = [&](const ParameterChange& change) {
    best = change.loss_increase < best.loss_increase ? change : best;
  };
  for (int i = 0; i < pruner.get_parameter_count(); ++i) {
    if (!pruner.is_free(i)) continue;
    const double value = pruner.get_value(i);
    update_best(pruner.evaluate_change(
        i, pruner.get_role(i) == Role::power ? std::nearbyint(2 * value) / 2 : 0));
    if (pruner.get_role(i) == Role::inner)
      update_best(pruner.evaluate_change(i, std::copysign(1, value)));
  }
  return best;
}

// Rounds through text, so that the result is the double nearest to the short decimal.
double round_to_significant_digits(double value, int digits) {
  std::array<char, 40> text{};
  std::snprintf(text.data(), text.size(), "%.*e", digits - 1, value);
  return std::strtod(text.data(), nullptr);
}

// Returns the change to the nearest of 1/3, 1/6, ... and the constants already fixed. Equal
// constants can then be factored out.
ParameterChange find_nearest_known_constant(const ObsPruner& pruner, int i) {
  const double value = pruner.get_value(i);
  ParameterChange best;
  const auto update_best = [&](double magnitude) {
    const ParameterChange change = pruner.evaluate_change(i, std::copysign(magnitude, value));
    if (change.loss_increase < best.loss_increase) best = change;
  };
  for (const double divisor : {3, 6, 7, 9, 12}) update_best(1 / divisor);
  for (int j = 0; j < pruner.get_parameter_count(); ++j) {
    if (!pruner.is_free(j)) update_best(pruner.get_value(j));
  }
  return best;
}

// A value with fewer digits has a higher prior probability, so it may be further from the estimate.
ParameterChange find_shortest_rounding(const ObsPruner& pruner, int i, double variance) {
  const double value = pruner.get_value(i);
  const auto make_change = [&](double new_value, int digits) {
    ParameterChange change = pruner.evaluate_change(i, new_value);
    change.digits = digits;
    return change;
  };
  if (const ParameterChange unit = make_change(std::copysign(1, value), 0);
      unit.loss_increase <= 9 * variance)
    return unit;
  for (int digits = 1; digits < 17; ++digits) {
    if (digits == 3) {
      const ParameterChange known = find_nearest_known_constant(pruner, i);
      if (known.loss_increase <= 4 * variance) return make_change(known.value, digits);
    }
    const ParameterChange change = make_change(round_to_significant_digits(value, digits), digits);
    if (change.loss_increase <= (digits <= 2 ? 6 : 1) * variance) return change;
    if (digits == 6) {
      const ParameterChange half_pi_multiple =
          make_change(std::nearbyint(value / kHalfPi) * kHalfPi, digits);
      if (half_pi_multiple.loss_increase <= variance) return half_pi_multiple;
    }
  }
  return make_change(value, 17);
}

void round_within_variance(Sum& form, ConstantOptimizer<double>& optimizer, double variance) {
  ObsPruner pruner(form, optimizer);
  for (int iteration = 0; iteration < pruner.get_parameter_count(); ++iteration) {
    ParameterChange best;
    for (int i = 0; i < pruner.get_parameter_count(); ++i) {
      if (!pruner.is_free(i)) continue;
      const ParameterChange change = find_shortest_rounding(pruner, i, variance);
      if (best.index < 0 || std::tie(change.digits, change.loss_increase) <
                                std::tie(best.digits, best.loss_increase)) {
        best = change;
      }
    }
    if (best.index >= 0) pruner.apply_change(best);
  }
}

}  // namespace

template <class Real>
bool prune_constants(Sum& form, ConstantOptimizer<Real>& optimizer, double max_loss_increase) {
  ObsPruner pruner(form, optimizer);
  bool changed = false;
  for (ParameterChange change = find_cheapest_pruning(pruner);
       change.loss_increase <= max_loss_increase; change = find_cheapest_pruning(pruner)) {
    pruner.apply_change(change);
    // Further changes are applied in the same call only if their loss increase is much smaller.
    max_loss_increase = std::min(max_loss_increase - change.loss_increase,
                                 changed ? max_loss_increase : max_loss_increase / 8);
    changed = true;
  }
  return changed;
}

template bool prune_constants(Sum&, ConstantOptimizer<Float4>&, double);
template bool prune_constants(Sum&, ConstantOptimizer<double>&, double);

bool remove_inactive_branch(Sum& form, const ConstantOptimizer<Float4>& optimizer) {
  for (Factor* factor : collect_factors(form)) {
    if (factor->op != Op::abs && factor->op != Op::min && factor->op != Op::max) continue;
    std::vector<Sum>& arguments = factor->arguments;
    const Float4* first = optimizer.get_values(&arguments.front());
    const Float4* second = optimizer.get_values(&arguments.back());
    bool has_positive = false;
    bool has_negative = false;
    for (int row = 0; row < optimizer.get_data().row_count; ++row) {
      const float difference =
          get_lane(first, row) - (factor->op == Op::abs ? 0 : get_lane(second, row));
      has_positive = has_positive || difference > 0;
      has_negative = has_negative || difference < 0;
    }
    if (has_positive && has_negative) continue;
    if (factor->op == Op::abs) arguments.push_back(-1 * arguments[0]);
    const bool takes_first = factor->op == Op::min ? has_negative : !has_negative;
    *factor =
        make_function_factor(Op::add, std::move(arguments[takes_first ? 0 : 1]), factor->power);
    return true;
  }
  return false;
}

void round_constants(Sum& form, ConstantOptimizer<double>& optimizer) {
  constexpr double kMinVariance = 1e-26;
  const double loss = optimizer.compute_loss(form);
  const auto parameter_count = static_cast<double>(optimizer.get_parameters().size());
  // With few rows the standard errors are large, and rounding by that much would degrade the fit.
  const double variance =
      std::max(loss / std::max(optimizer.get_data().row_count, 100), kMinVariance);
  // The quadratic model is approximate, so the loss is verified; each retry keeps more digits.
  for (const double variance_scale : {1., 1e-2, 1e-4, 1e-8}) {
    Sum rounded = form;
    round_within_variance(rounded, optimizer, variance_scale * variance);
    if (optimizer.compute_loss(rounded) > loss + (6 + 4 * parameter_count) * variance) continue;
    form = std::move(rounded);
    return;
  }
}

}  // namespace unfog::symbolic
