// Column-major tables, and their packed layout for constant optimization.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <type_traits>
#include <vector>

#include "math/indices.h"
#include "symbolic/vector_ops.h"

namespace unfog::symbolic {

using Column = std::vector<double>;

struct Table {
  std::vector<Column> inputs;
  Column targets;

  [[nodiscard]] int get_row_count() const { return static_cast<int>(targets.size()); }
  [[nodiscard]] int get_variable_count() const { return static_cast<int>(inputs.size()); }

  [[nodiscard]] Table select_rows(std::span<const int> row_indices) const {
    const auto select_from = [&](const Column& column) {
      Column selected;
      selected.reserve(row_indices.size());
      for (const int row : row_indices) selected.push_back(column[row]);
      return selected;
    };
    Table subset{{}, select_from(targets)};
    for (const Column& column : inputs) subset.inputs.push_back(select_from(column));
    return subset;
  }

  [[nodiscard]] Table get_first_rows(int count) const {
    return select_rows(make_indices(std::min(count, get_row_count())));
  }
};

// Returns element `row` of an array of SIMD vectors.
inline float get_lane(const Float4* vectors, int row) { return vectors[row >> 2][row & 3]; }

// A table whose columns are arrays of `vector_count` doubles or SIMD vectors. The weights multiply
// the residuals, and are normalized so that the best constant has loss 1: the loss is the weighted
// value of 1 - R².
template <class Real>
struct PackedDataset {
  static constexpr int kLaneCount = std::is_same_v<Real, Float4> ? 4 : 1;

  PackedDataset() = default;
  explicit PackedDataset(const Table& table)
      : PackedDataset(table, Column(table.get_row_count(), 1)) {}
  PackedDataset(const Table& table, Column row_weights)
      : row_count(table.get_row_count()),
        vector_count((row_count + kLaneCount - 1) / kLaneCount),
        targets(pack_column(table.targets)) {
    for (const Column& column : table.inputs) inputs.push_back(pack_column(column));
    const double scale = compute_deviation_norm(table.targets, row_weights);
    for (double& weight : row_weights) weight /= scale;
    row_weights.resize(vector_count * kLaneCount, 0);
    weights = pack_column(row_weights);
  }

  int row_count = 0;
  int vector_count = 0;
  std::vector<std::vector<Real>> inputs;
  std::vector<Real> targets, weights;

 private:
  // Padding repeats the first row, so it is inside the domain of every valid formula.
  [[nodiscard]] std::vector<Real> pack_column(const Column& column) const {
    if constexpr (kLaneCount == 1) {
      return column;
    } else {
      std::vector<Float4> vectors(vector_count, make_constant<Float4>(column[0]));
      for (std::size_t i = 0; i < column.size(); ++i) {
        vectors[i >> 2][i & 3] = static_cast<float>(column[i]);
      }
      return vectors;
    }
  }

  // Returns the norm of the weighted deviations from the mean, or for a constant target the norm of
  // the weighted values.
  static double compute_deviation_norm(const Column& values, const Column& weights) {
    double max_magnitude = 0;
    for (const double value : values) max_magnitude = std::max(max_magnitude, std::abs(value));
    if (max_magnitude == 0) return 1;
    double total_weight = 0;
    double weighted_sum = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      total_weight += weights[i] * weights[i];
      weighted_sum += weights[i] * weights[i] * (values[i] / max_magnitude);
    }
    double squared_deviation_sum = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double deviation =
          weights[i] * (values[i] / max_magnitude - weighted_sum / total_weight);
      squared_deviation_sum += deviation * deviation;
    }
    return max_magnitude * std::sqrt(squared_deviation_sum > 1e-28 * total_weight
                                         ? squared_deviation_sum
                                         : total_weight);
  }
};

}  // namespace unfog::symbolic
