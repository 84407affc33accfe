// Aggregation of curves over seeds, and conversion to plot series.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "core/json.h"
#include "view/view.h"

namespace unfog {

// Indexed by the series' position in its plot.
inline constexpr std::array kSeriesColors{"agent", "left", "right", "green",
                                          "red",   "blue", "ink",   "faint"};

struct Curve {
  std::vector<double> x, y;

  void add(double x_value, double y_value) {
    x.push_back(x_value);
    y.push_back(y_value);
  }
  void serialize(auto& serializer) { serializer(x, y); }
};

// `values` must not be empty.
double compute_mean(std::span<const double> values);
double compute_standard_error(std::span<const double> values);

// The mean over seeds, and its standard error.
struct CurveSummary {
  std::vector<double> x, mean, error;
};

// Uses the x values of the longest run. A shorter run is padded with its last y value.
CurveSummary summarize_curves(std::span<const Curve> runs);
Series make_mean_series(const std::string& name, const std::string& color,
                        const CurveSummary& summary);
Series make_line_series(const std::string& name, const std::string& color, const Curve& curve);

// The median over seeds, with the interquartile range as its band.
Series make_median_series(const std::string& name, const std::string& color,
                          std::span<const Curve> runs);

// Maps each series name to {x, y, low, high}.
Json plot_to_json(const Plot& plot);

// The step after `count` in a geometric schedule with a ratio of about 10/9.
inline int get_next_evaluation_step(int count) { return count + 1 + count / 9; }

}  // namespace unfog
