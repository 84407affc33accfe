#pragma once

#include <Eigen/Core>
#include <cmath>

namespace unfog {

// The population standard deviation, with 1e-20 added to the variance to keep it positive.
inline double compute_standard_deviation(const Eigen::ArrayXd& values) {
  return std::sqrt((values - values.mean()).square().mean() + 1e-20);
}

}  // namespace unfog
