#include "labs/common/curves.h"

#include <Eigen/Core>
#include <algorithm>
#include <nlohmann/json.hpp>

namespace unfog {
namespace {

std::vector<double> gather_values(std::span<const Curve> runs, std::size_t index) {
  std::vector<double> values;
  values.reserve(runs.size());
  for (const auto& [x, y] : runs)
    values.push_back(y.empty() ? 0 : y[std::min(index, y.size() - 1)]);
  return values;
}

void add_point(Series& series, double x, double y, double low, double high) {
  series.x.push_back(static_cast<float>(x));
  series.y.push_back(static_cast<float>(y));
  series.low.push_back(static_cast<float>(low));
  series.high.push_back(static_cast<float>(high));
}

}  // namespace

double compute_mean(std::span<const double> values) {
  return Eigen::ArrayXd::Map(values.data(), std::ssize(values)).mean();
}

double compute_standard_error(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const auto deviations =
      Eigen::ArrayXd::Map(values.data(), std::ssize(values)) - compute_mean(values);
  return std::sqrt(deviations.square().sum() / (count * std::max(1.0, count - 1)));
}

CurveSummary summarize_curves(std::span<const Curve> runs) {
  if (runs.empty()) return {};
  CurveSummary summary{
      std::ranges::max_element(runs, {}, [](const Curve& run) { return run.x.size(); })->x};
  for (std::size_t index = 0; index < summary.x.size(); ++index) {
    const std::vector<double> values = gather_values(runs, index);
    summary.mean.push_back(compute_mean(values));
    summary.error.push_back(compute_standard_error(values));
  }
  return summary;
}

Series make_mean_series(const std::string& name, const std::string& color,
                        const CurveSummary& summary) {
  Series series{name, color};
  const auto& [x, mean, error] = summary;
  for (std::size_t index = 0; index < x.size(); ++index)
    add_point(series, x[index], mean[index], mean[index] - error[index],
              mean[index] + error[index]);
  return series;
}

Series make_line_series(const std::string& name, const std::string& color, const Curve& curve) {
  return {name, color, {curve.x.begin(), curve.x.end()}, {curve.y.begin(), curve.y.end()}};
}

Series make_median_series(const std::string& name, const std::string& color,
                          std::span<const Curve> runs) {
  Series series{name, color};
  for (std::size_t index = 0; !runs.empty() && index < runs[0].x.size(); ++index) {
    std::vector<double> values = gather_values(runs, index);
    std::ranges::sort(values);
    const auto last = values.size() - 1;
    add_point(series, runs[0].x[index], (values[last / 2] + values[last - last / 2]) / 2,
              values[last / 4], values[last - last / 4]);
  }
  return series;
}

Json plot_to_json(const Plot& plot) {
  Json json = Json::object();
  for (const Series& series : plot.series)
    json[series.name] = {
        {"x", series.x}, {"y", series.y}, {"low", series.low}, {"high", series.high}};
  return json;
}

}  // namespace unfog
