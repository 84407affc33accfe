// Log-normal posterior of an edge's mean cost θ (Russo et al. 2018). The prior of ln θ is N(-½, 1).
// An observed cost is log-normal with mean θ, and its logarithm has standard deviation 1.
#pragma once

#include <cmath>

#include "math/random.h"

namespace unfog {

struct EdgeCostPosterior {
  double mean = -0.5, variance = 1;  // Of ln θ.

  [[nodiscard]] double compute_expected_cost() const { return std::exp(mean + variance / 2); }
  double sample_cost(Random& random) const {
    return std::exp(mean + std::sqrt(variance) * random.sample_normal());
  }

  void observe_cost(double cost) {
    const double precision = 1 / variance + 1;
    mean = (mean / variance + std::log(cost) + 0.5) / precision;
    variance = 1 / precision;
  }
};

}  // namespace unfog
