// The EPIC distance between two rewards (Gleave et al. 2021): 0 if they differ only by scale and
// shaping, and 1 if they are opposite.
//
// Every reward here is a function r of the next state. Its canonical form,
//   r(s′) + E[γ r(S′) − r(S′) − γ r(S′)] = r(s′) − E[r(S′)],
// only subtracts the mean, so the distance is √((1 − ρ) / 2) for the rewards' correlation ρ.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace unfog {

// `first` and `second` are rewards evaluated at the same states.
inline double compute_epic_distance(const Eigen::VectorXd& first, const Eigen::VectorXd& second) {
  const auto canonicalize = [](const Eigen::VectorXd& rewards) -> Eigen::VectorXd {
    return (rewards.array() - rewards.mean()).matrix().normalized();
  };
  return std::sqrt(std::clamp((1 - canonicalize(first).dot(canonicalize(second))) / 2, 0.0, 1.0));
}

}  // namespace unfog
