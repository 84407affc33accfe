// The cross-entropy method (CEM) over controls in [-1, 1]. The best sequence stays in the
// population, so more iterations never lower the result's value.
#pragma once

#include <Eigen/Core>
#include <functional>

#include "math/random.h"

namespace unfog {

struct CemConfig {
  int population_size = 0;
  int iteration_count = 0;
  float initial_stddev = 0;  // Of the first population, around `initial_controls`.
};

struct Plan {
  Eigen::VectorXf controls;
  float value = 0;
};

// Returns the value to maximize for each column of `controls`.
using ObjectiveFunction = std::function<Eigen::RowVectorXf(const Eigen::MatrixXf& controls)>;

Plan optimize_cem(const ObjectiveFunction& objective, const Eigen::VectorXf& initial_controls,
                  const CemConfig& config, Random& random);

// Samples `count` columns from N(`mean`, `stddev`²), clipped to [-1, 1].
Eigen::MatrixXf sample_gaussian_controls(const Eigen::VectorXf& mean, const Eigen::VectorXf& stddev,
                                         int count, Random& random);

}  // namespace unfog
