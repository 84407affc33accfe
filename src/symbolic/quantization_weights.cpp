#include "symbolic/quantization_weights.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>
#include <string_view>
#include <utility>

namespace unfog::symbolic {
namespace {

constexpr int kMaxInspectedRows = 256;
// The variance of a uniform error on ±0.5 quantization steps.
constexpr double kUniformVariance = 1. / 12;
// The limit on residual variance / quantization variance.
constexpr double kMaxVarianceRatio = 25;
// Nats required for each departure from homoscedastic errors.
constexpr double kMinLogLikelihoodGain = 3;

struct Decimal {
  int digits;    // Significant digits.
  int exponent;  // Decimal exponent of the first digit.
  double value;
};

// Returns the shortest decimal that round-trips to |x|.
template <class Real>
Decimal to_shortest_decimal(Real x) {
  std::array<char, 40> text{};
  std::to_chars(text.data(), &text.back(), std::abs(x), std::chars_format::scientific);
  const auto mantissa_length = static_cast<int>(std::string_view(text.data()).find('e'));
  const auto exponent = static_cast<int>(std::strtol(&text[mantissa_length + 1], nullptr, 10));
  return {std::max(1, mantissa_length - 1), exponent, std::strtod(text.data(), nullptr)};
}

bool is_single_precision(double x) {
  if (std::abs(x) > std::numeric_limits<float>::max()) return false;
  const auto rounded = static_cast<float>(x);
  return rounded == x || to_shortest_decimal(rounded).value == std::abs(x);
}

// Returns the quantization step of each value in `column`. Detects a fixed number of significant
// digits, a fixed number of decimals, and single precision.
Eigen::ArrayXd estimate_quantization_steps(const Column& column) {
  constexpr int kSingleDigits = 7;
  constexpr int kMaxDigits = 13;
  int digits = 0;
  int last_digit_exponent = std::numeric_limits<double>::max_exponent10;
  const auto inspected =
      std::span(column).first(std::min<std::size_t>(column.size(), kMaxInspectedRows));
  for (const double x : inspected) {
    if (x == 0 || digits > kMaxDigits) continue;
    const Decimal decimal = to_shortest_decimal(x);
    digits = std::max(digits, decimal.digits);
    last_digit_exponent = std::min(last_digit_exponent, decimal.exponent - decimal.digits + 1);
  }
  const bool is_float_column =
      digits > kSingleDigits && std::ranges::all_of(inspected, is_single_precision);
  Eigen::ArrayXd result = Eigen::ArrayXd::Zero(std::ssize(column));
  if (digits == 0 || (digits > kMaxDigits && !is_float_column)) return result;
  std::ranges::transform(column, result.begin(), [&](double x) {
    if (x == 0) return 0.;
    if (is_float_column)
      return std::ldexp(1., std::ilogb(x) + 1 - std::numeric_limits<float>::digits);
    return std::pow(10, std::max<double>(std::floor(std::log10(std::abs(x))) - digits + 1,
                                         last_digit_exponent));
  });
  return result;
}

// Returns inverse standard deviations, capped at 10,000 times the median weight, because a zero may
// also be a rounded value.
Column to_weights(const Eigen::ArrayXd& variances) {
  Column weights(variances.begin(), variances.end());
  const auto median = weights.begin() + std::ssize(weights) / 2;
  std::ranges::nth_element(weights, median);
  const double min_variance = 1e-8 * *median + 1e-40;
  std::ranges::transform(variances, weights.begin(),
                         [&](double v) { return 1 / std::sqrt(v + min_variance); });
  return weights;
}

// Returns the negative log-likelihood, up to a constant, of `form` refitted with `weights`. The
// variance of the weighted residuals, in units of target_stddev², is the maximum-likelihood value
// in [min_variance, max_variance].
double compute_negative_log_likelihood(Sum form, const Table& table, Column weights,
                                       double target_stddev, double min_variance,
                                       double max_variance, OperationCount& operation_count) {
  weights.resize(table.get_row_count());
  ConstantOptimizer<double> optimizer({table, weights}, operation_count);
  const double scale = weights[0] / optimizer.get_data().weights[0] / target_stddev;
  const double variance = optimizer.fit_constants(form, 4) * scale * scale / table.get_row_count();
  const double ml_variance = std::clamp(variance, min_variance, max_variance);
  double negative_log_likelihood =
      0.5 * table.get_row_count() * (variance / ml_variance + std::log(ml_variance));
  for (const double weight : weights) negative_log_likelihood -= std::log(weight);
  return negative_log_likelihood;
}

}  // namespace

QuantizationModel::QuantizationModel(const Dataset& data)
    : data_(data),
      inputs_(data.get_refinement_table().get_row_count(), data.get_variable_count()),
      input_steps_(inputs_.rows(), inputs_.cols()),
      target_steps_(estimate_quantization_steps(data.get_refinement_table().targets)) {
  for (int j = 0; j < data.get_variable_count(); ++j) {
    const Column& column = data.get_refinement_table().inputs[j];
    std::ranges::copy(column, inputs_.col(j).begin());
    input_steps_.col(j) = estimate_quantization_steps(column);
  }
}

// Returns the per-row variance, in units of the target's variance, that each input's quantization
// would add: through `formula`, or directly if the target is a difference of that input.
std::vector<Eigen::ArrayXd> QuantizationModel::compute_input_variances(
    const Expression& formula) const {
  std::vector<Eigen::ArrayXd> variances;
  const auto add_source = [&](const Eigen::ArrayXd& step, double variance_scale) {
    Eigen::ArrayXd variance = variance_scale * (step / data_.get_target_stddev()).square();
    if (variance.allFinite() && variance.maxCoeff() > 0) variances.push_back(std::move(variance));
  };
  for (const int j : formula.get_variables()) {
    if (input_steps_.col(j).maxCoeff() == 0) continue;
    Eigen::MatrixXd perturbed_inputs = inputs_;
    perturbed_inputs.col(j).array() += input_steps_.col(j);
    add_source(formula.evaluate(perturbed_inputs) - formula.evaluate(inputs_), kUniformVariance);
  }
  if (target_steps_.maxCoeff() > 0) return variances;
  for (const auto& step : input_steps_.colwise()) add_source(step, 2 * kUniformVariance);
  return variances;
}

// An input with few digits may be exact, so an error source is included only if it improves the
// log-likelihood by `kMinLogLikelihoodGain`.
Column QuantizationModel::compute_row_weights(const Sum& form,
                                              OperationCount& operation_count) const {
  const Table table = data_.get_refinement_table().get_first_rows(kMaxInspectedRows);
  const double target_stddev = data_.get_target_stddev();
  if (target_stddev == 0 || table.get_row_count() < 8) return {};
  const Expression formula = data_.build_expression(form);
  Eigen::ArrayXd variances = kUniformVariance * (target_steps_ / target_stddev).square();
  std::vector<Eigen::ArrayXd> sources = compute_input_variances(formula);
  operation_count += std::ssize(sources) * inputs_.rows() * formula.get_node_count();

  Sum fitted = form;
  const double loss =
      ConstantOptimizer<double>(PackedDataset<double>(table), operation_count).compute_loss(fitted);
  double max_mean_variance = variances.mean();
  for (const Eigen::ArrayXd& source : sources) max_mean_variance += source.mean();
  if (!(loss < kMaxVarianceRatio * max_mean_variance)) return {};
  std::erase_if(sources, [&](const Eigen::ArrayXd& source) {
    return source.mean() > kMaxVarianceRatio * loss;
  });
  std::ranges::stable_sort(sources, {},
                           [](const Eigen::ArrayXd& source) { return -source.mean(); });

  const auto score_variances = [&](const Eigen::ArrayXd& candidate_variances) {
    return compute_negative_log_likelihood(form, table, to_weights(candidate_variances),
                                           target_stddev, 1, kMaxVarianceRatio, operation_count);
  };
  double best_score = score_variances(variances);
  for (const Eigen::ArrayXd& source : sources) {
    const double score = score_variances(variances + source);
    if (!(score < best_score - kMinLogLikelihoodGain)) continue;
    best_score = score;
    variances += source;
  }
  const double uniform_weights_score =
      compute_negative_log_likelihood(form, table, Column(table.get_row_count(), 1), target_stddev,
                                      1e-40, kInfinity, operation_count);
  return best_score < uniform_weights_score - kMinLogLikelihoodGain ? to_weights(variances)
                                                                    : Column{};
}

}  // namespace unfog::symbolic
