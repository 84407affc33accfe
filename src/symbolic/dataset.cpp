#include "symbolic/dataset.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <utility>

#include "core/error.h"
#include "symbolic/form_conversion.h"
#include "symbolic/sampling.h"

namespace unfog::symbolic {
namespace {

constexpr int kMaxRefinementRows = 4096;
constexpr int kMaxWorkingRows = 1024;
constexpr int kProbeCount = 128;

void validate_data(const Eigen::MatrixXd& inputs, const Eigen::VectorXd& targets) {
  if (targets.size() == 0) {
    throw InputError(ErrorCode::kInvalidData, "`targets` has 0 rows; expected at least 1.");
  }
  if (inputs.rows() != targets.size()) {
    throw InputError(ErrorCode::kInvalidData,
                     "`inputs` has " + std::to_string(inputs.rows()) + " rows; expected " +
                         std::to_string(targets.size()) + ", one per target.");
  }
  if (!inputs.allFinite() || !targets.allFinite()) {
    throw InputError(ErrorCode::kInvalidData,
                     std::string(inputs.allFinite() ? "`targets`" : "`inputs`") +
                         " contains NaN or infinity; expected finite numbers.");
  }
}

double compute_rms(const Eigen::VectorXd& values) {
  return values.stableNorm() / std::sqrt(static_cast<double>(values.size()));
}

// Divides `column` by a power of ten if its magnitude is far from 1. Returns the divisor.
double normalize_magnitude(Column& column) {
  double max_magnitude = 0;
  for (const double x : column) max_magnitude = std::max(max_magnitude, std::abs(x));
  if (max_magnitude < 1e-300 || (max_magnitude > 1e-3 && max_magnitude < 1e3)) return 1;
  const double scale = std::pow(10, std::floor(std::log10(max_magnitude)));
  for (double& x : column) x /= scale;
  return scale;
}

// Samples an interval wider than the range of `column`. A column of constant sign may be a mass or
// a length, so its probes keep that sign.
Column sample_probe_values(const Column& column, Random& random) {
  const auto [low, high] = std::ranges::minmax(column);
  const double margin = (high - low) / 2;
  const double lower_bound =
      low > 0 ? std::max(low - margin, 0.8 * low) : low - (low < 0 ? margin : 0);
  const double upper_bound = high < 0 ? std::min(high + margin, 0.8 * high) : high + margin;
  Column points(kProbeCount);
  for (double& x : points) x = lower_bound + (upper_bound - lower_bound) * random.sample_uniform();
  return points;
}

// Saturation and domain boundaries occur at the minimum or maximum of an input.
void move_extreme_rows_first(const Eigen::MatrixXd& inputs, std::vector<int>& rows) {
  std::vector<bool> is_extreme(rows.size());
  for (const auto& column : inputs.colwise()) {
    const std::span values(column.data(), column.size());
    const auto [low, high] = std::ranges::minmax_element(values);
    is_extreme[low - values.begin()] = true;
    is_extreme[high - values.begin()] = true;
  }
  std::ranges::stable_partition(rows, [&](int row) { return is_extreme[row]; });
}

int find_nearest_row(const Eigen::MatrixXd& points, int row) {
  Eigen::VectorXd distances = Eigen::VectorXd::Zero(points.rows());
  for (int j = 0; j < points.cols(); ++j) {
    distances.array() += (points.col(j).array() - points(row, j)).square();
  }
  distances[row] = kInfinity;
  int nearest_row = 0;
  distances.minCoeff(&nearest_row);
  return nearest_row;
}

}  // namespace

Dataset::Dataset(const Eigen::Ref<const Eigen::MatrixXd>& inputs,
                 const Eigen::Ref<const Eigen::VectorXd>& targets, Random& random)
    : inputs_(inputs), targets_(targets) {
  validate_data(inputs_, targets_);
  const Eigen::VectorXd shifted = targets_.array() - targets_[0];
  target_stddev_ = compute_rms(shifted.array() - shifted.mean());

  std::vector<int> rows = sample_permutation(static_cast<int>(targets.size()), random);
  if (rows.size() > kMaxWorkingRows) move_extreme_rows_first(inputs_, rows);
  rows.resize(std::min<std::size_t>(rows.size(), kMaxRefinementRows));
  refinement_table_.inputs.resize(get_variable_count());
  for (const int row : rows) {
    refinement_table_.targets.push_back(targets[row]);
    for (int j = 0; j < get_variable_count(); ++j)
      refinement_table_.inputs[j].push_back(inputs(row, j));
  }
  add_offset_variables();
  working_table_ = refinement_table_.get_first_rows(kMaxWorkingRows);

  if (std::abs(targets_[0]) > 1e3 * target_stddev_) target_offset_ = targets_[0];
  for (double& y : working_table_.targets) y -= target_offset_;
  target_scale_ = normalize_magnitude(working_table_.targets);
  for (Column& column : working_table_.inputs) {
    input_scales_.push_back(normalize_magnitude(column));
    probe_table_.inputs.push_back(sample_probe_values(column, random));
  }
  probe_table_.targets.resize(kProbeCount);
}

void Dataset::add_offset_variables() {
  constexpr double kMinOffsetToRangeRatio = 50;  // Applies to |min| / (max - min).
  for (int j = 0; j < get_variable_count(); ++j) {
    const auto [low, high] = std::ranges::minmax(refinement_table_.inputs[j]);
    if (low == high || std::abs(low) <= kMinOffsetToRangeRatio * (high - low)) continue;
    // The origin is an integer, or has only as many decimals as the range requires.
    const double scale = std::pow(10, std::max(-std::floor(std::log10(high - low)), 0.));
    const double origin = std::floor(low * scale) / scale;
    if (!std::isfinite(origin)) continue;
    offset_variables_.push_back({j, origin});
    Column offset_column = refinement_table_.inputs[j];
    for (double& x : offset_column) x -= origin;
    refinement_table_.inputs.push_back(std::move(offset_column));
  }
}

Expression Dataset::substitute_offset_variables(const Expression& expression,
                                                Op subtraction_op) const {
  const Op op = expression.get_op();
  if (get_arity(op) == 1)
    return {op, substitute_offset_variables(expression.get_child(0), subtraction_op)};
  if (get_arity(op) == 2) {
    return {op, substitute_offset_variables(expression.get_child(0), subtraction_op),
            substitute_offset_variables(expression.get_child(1), subtraction_op)};
  }
  if (op == Op::constant || expression.get_variable() < get_variable_count()) return expression;
  const auto [variable, origin] =
      offset_variables_[expression.get_variable() - get_variable_count()];
  const bool uses_addition = subtraction_op == Op::add || origin < 0;
  return {uses_addition ? Op::add : Op::sub, Expression::make_variable(variable),
          Expression(uses_addition ? -origin : origin)};
}

Expression Dataset::build_expression(const Sum& form, const OperatorSet& operators) const {
  const Expression expression = to_expression(form, operators);
  return has_offset_variables() ? substitute_offset_variables(
                                      expression, operators.contains(Op::sub) ? Op::sub : Op::add)
                                : expression;
}

Sum Dataset::inline_offset_variables(Sum form) const {
  for (Factor* factor : collect_factors(form)) {
    if (factor->op != Op::variable || factor->variable < get_variable_count()) continue;
    const auto [variable, origin] = offset_variables_[factor->variable - get_variable_count()];
    *factor = make_function_factor(
        Op::add,
        make_constant_sum(-origin) + make_single_factor_sum(make_variable_factor(variable)),
        factor->power);
  }
  simplify(form);
  return form;
}

Sum Dataset::to_working_units(Sum form) const {
  scale_variables(form, input_scales_);
  form = 1 / target_scale_ * (std::move(form) + make_constant_sum(-target_offset_));
  simplify(form);
  return form;
}

Sum Dataset::to_original_units(Sum form) const {
  std::vector<double> inverse_scales = input_scales_;
  for (double& scale : inverse_scales) scale = 1 / scale;
  scale_variables(form, inverse_scales);
  form = target_scale_ * std::move(form) + make_constant_sum(target_offset_);
  simplify(form);
  return form;
}

double Dataset::compute_rmse(const Expression& expression) const {
  const Eigen::VectorXd residuals = expression.evaluate(inputs_) - targets_;
  return residuals.allFinite() ? compute_rms(residuals) : kInfinity;
}

double Dataset::estimate_noise_fraction(const Expression& expression) const {
  const int row_count = working_table_.get_row_count();
  if (row_count < 8 || get_variable_count() == 0) return 1;
  Eigen::MatrixXd points(row_count, get_variable_count());
  for (int j = 0; j < get_variable_count(); ++j) {
    std::copy_n(refinement_table_.inputs[j].begin(), row_count, points.col(j).begin());
  }
  Eigen::VectorXd residuals = expression.evaluate(points);
  for (int i = 0; i < row_count; ++i) residuals[i] -= refinement_table_.targets[i];
  const double rmse = compute_rms(residuals);
  if (!(rmse > 0)) return 1;

  // Unused variables are down-weighted, or they would dominate the nearest-neighbour distance.
  const std::vector<int> used_variables = expression.get_variables();
  for (int j = 0; j < get_variable_count(); ++j) {
    const double range = points.col(j).maxCoeff() - points.col(j).minCoeff();
    const double weight =
        std::ranges::binary_search(used_variables, j) ? 1 : 1. / get_variable_count();
    points.col(j) *= range > 0 ? weight / range : 0;
  }
  double squared_difference_sum = 0;
  double squared_residual_sum = 0;
  for (int i = 0; i < row_count; ++i) {
    const double residual = residuals[i] / rmse;
    const double neighbour_residual = residuals[find_nearest_row(points, i)] / rmse;
    squared_difference_sum += (residual - neighbour_residual) * (residual - neighbour_residual);
    squared_residual_sum += residual * residual + neighbour_residual * neighbour_residual;
  }
  return squared_difference_sum / squared_residual_sum;
}

}  // namespace unfog::symbolic
