// The choice model: Bradley-Terry with ties (Bıyık et al. 2019), extended with lapses.
//
// For a return difference D and an indifference threshold δ ≥ 0,
//   P(left) = 1 / (1 + e^(δ - D)),  P(right) = 1 / (1 + e^(δ + D)),
//   P(equal) = (e^(2δ) - 1) P(left) P(right).
// Lapses are our addition: with probability `lapse_rate` the labeller answers as if D were 0, so a
// labeller who never reports a tie is not expected to report one by mistake.
#pragma once

#include <array>

#include "core/record.h"
#include "math/simd.h"

namespace unfog {

// The result is indexed by Choice. `tie_margin` is e^δ.
template <class Real>
std::array<Real, 3> compute_choice_probabilities(Real return_difference, Real tie_margin,
                                                 Real lapse_rate) {
  const Real odds =
      exp(min(make_constant<Real>(30), max(make_constant<Real>(-30), return_difference)));
  const Real scale = (1 - lapse_rate) / ((odds + tie_margin) * (1 + odds * tie_margin));
  const Real lapse_probability = lapse_rate / (1 + tie_margin);
  return {lapse_probability + scale * odds * (1 + odds * tie_margin),
          lapse_probability + scale * (odds + tie_margin),
          (lapse_probability + scale * odds * (tie_margin + 1)) * (tie_margin - 1)};
}

// A labeller's noise parameters.
struct LabellerNoise {
  float tie_margin = 1, lapse_rate = 0;
};

}  // namespace unfog
