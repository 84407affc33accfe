#include "symbolic/power_law.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "symbolic/sampling.h"

namespace unfog::symbolic {
namespace {

constexpr int kCandidateFactorCount = 100;

Float4 compute_log_magnitude(Float4 x) { return strict_log(max(abs(x), splat(1e-30F))); }

}  // namespace

PowerLawRegression::PowerLawRegression(ConstantOptimizer<Float4>& optimizer,
                                       const TermLibrary& library, Random& random)
    : optimizer_(optimizer),
      library_(library),
      random_(random),
      vector_count_(optimizer.get_data().vector_count) {
  const PackedDataset<Float4>& data = optimizer.get_data();
  for (int i = 0; i < vector_count_; ++i) {
    mask_.push_back(data.weights[i] * data.targets[i] != 0 ? splat(1) : Float4{});
    log_targets_.push_back(mask_[i] * compute_log_magnitude(data.targets[i]));
  }
}

bool PowerLawRegression::compute_log_values(const Factor& factor, std::vector<Float4>& log_values) {
  Sum form = make_single_factor_sum(factor);
  optimizer_.compute_loss(form);
  const Float4* values = optimizer_.get_values(&form);
  log_values.resize(vector_count_);
  fill_elementwise(log_values.data(), vector_count_,
                   [&](int i) { return mask_[i] * compute_log_magnitude(values[i]); });
  return std::isfinite(dot(log_values.data(), mask_.data(), vector_count_));
}

bool PowerLawRegression::try_add_factor(const Factor& factor) {
  std::vector<Float4> log_values;
  if (!compute_log_values(factor, log_values) || !basis_.try_add_column(log_values.data(), 1e-6))
    return false;
  factors_.push_back(factor);
  columns_.push_back(std::move(log_values));
  return true;
}

void PowerLawRegression::reset_to_variables() {
  factors_.clear();
  columns_ = {mask_};
  basis_.reset(vector_count_);
  basis_.try_add_column(mask_.data(), 0);
  const int variable_count = std::min(static_cast<int>(optimizer_.get_data().inputs.size()),
                                      optimizer_.get_data().row_count - 3);
  for (int variable = 0; variable < variable_count; ++variable)
    try_add_factor(make_variable_factor(variable));
  optimizer_.add_operations(2 * variable_count * variable_count * vector_count_);
}

void PowerLawRegression::add_best_nonlinear_factor(const std::vector<Term*>& arguments) {
  std::vector<Float4> residuals = log_targets_;
  basis_.project_out(residuals.data());
  std::vector<Float4> log_values;
  Factor best;
  double best_gain = 0;
  for (int i = 0; i < kCandidateFactorCount; ++i) {
    const bool use_parent_argument = !arguments.empty() && sample_bernoulli(0.3F, random_);
    Factor candidate = library_.sample_nonlinear_factor(
        use_parent_argument ? sample_element(arguments, random_) : nullptr, random_);
    if (!compute_log_values(candidate, log_values)) continue;
    const double squared_norm = dot(log_values.data(), log_values.data(), vector_count_);
    basis_.project_out(log_values.data());
    const double residual_correlation = dot(log_values.data(), residuals.data(), vector_count_);
    const double orthogonal_squared_norm =
        dot(log_values.data(), log_values.data(), vector_count_) + 1e-9 * squared_norm;
    // An exponent that would round to zero, or is very large, indicates an approximation.
    const double power = std::abs(residual_correlation / orthogonal_squared_norm);
    const bool is_plausible = candidate.op == Op::exp || (power > 0.25 && power < 5);
    if (!is_plausible ||
        !(residual_correlation * residual_correlation > best_gain * orthogonal_squared_norm))
      continue;
    best_gain = residual_correlation * residual_correlation / orthogonal_squared_norm;
    best = std::move(candidate);
  }
  optimizer_.add_operations(kCandidateFactorCount * (2 * basis_.get_rank() + 8) * vector_count_);
  if (best_gain > 0) try_add_factor(best);
}

Term PowerLawRegression::solve_exponents(double exponent_step) {
  const int column_count = static_cast<int>(columns_.size());
  NormalEquations normal_equations;
  normal_equations.resize(column_count);
  std::vector<double> rhs(column_count);
  for (int i = 0; i < column_count; ++i) {
    rhs[i] = dot(columns_[i].data(), log_targets_.data(), vector_count_);
    for (int j = 0; j <= i; ++j)
      normal_equations(i, j) = dot(columns_[i].data(), columns_[j].data(), vector_count_);
  }
  std::vector<double> powers;
  if (!normal_equations.solve(rhs, 1e-6, powers)) return {};
  Term product{1, factors_};
  for (int i = 1; i < column_count; ++i) {
    Factor& factor = product.factors[i - 1];
    const double step = factor.op == Op::add ? 0.5 : exponent_step;
    factor.power = factor.op == Op::exp ? powers[i] : step * std::nearbyint(powers[i] / step);
  }
  return product;
}

Term PowerLawRegression::fit_monomial(double exponent_step) {
  reset_to_variables();
  return solve_exponents(exponent_step);
}

Term PowerLawRegression::fit_with_nonlinear_factors(Sum parent) {
  reset_to_variables();
  if (!parent.empty() && sample_bernoulli(0.5F, random_)) {
    for (Factor factor : sample_element(parent, random_).factors) {
      factor.power = 1;
      if (factor.op != Op::variable && sample_bernoulli(0.6F, random_)) try_add_factor(factor);
    }
  }
  std::vector<Term*> arguments = collect_inner_terms(parent);
  std::erase_if(arguments, [](const Term* argument) { return argument->factors.empty(); });
  add_best_nonlinear_factor(arguments);
  if (sample_bernoulli(0.3F, random_)) add_best_nonlinear_factor(arguments);
  return solve_exponents(sample_bernoulli(0.25F, random_) ? 0.5 : 1);
}

}  // namespace unfog::symbolic
