// Simulated teachers, which label pairs of clips by a true reward that is hidden from the learner.
//
// `weak` follows Bradley-Terry with ties, with inverse temperature 1 and indifference threshold 1
// (Bıyık et al. 2019). The other six are from B-Pref (Lee et al. 2021). `oracle` always prefers the
// higher return, and each of the rest differs from it in one way:
//   noisy    follows Bradley-Terry with inverse temperature 1;
//   mistake  flips one answer in ten;
//   myopic   discounts each earlier step by 0.9;
//   skip     skips when both returns are under a threshold;
//   equal    ties when they differ by less than it.
//
// Departure: B-Pref's threshold is 0.1 times the agent's recent return, and its rewards are
// positive. Ours have no natural zero, so returns are relative to the random policy's, and the
// threshold is 0.1 times the difference between the expert's return and that.
#pragma once

#include <Eigen/Core>
#include <string>
#include <vector>

#include "core/record.h"
#include "math/random.h"

namespace unfog {

// The returns of the random policy and of the expert.
struct ReturnRange {
  double random = 0, expert = 1;
};

std::vector<std::string> get_teacher_names();

// `left` and `right` are the true per-step rewards of the two clips.
Choice simulate_choice(const std::string& teacher, const Eigen::VectorXd& left,
                       const Eigen::VectorXd& right, const ReturnRange& range, Random& random);

// Samples uniformly from the unit sphere.
Eigen::VectorXd sample_true_weights(int feature_count, Random random);

}  // namespace unfog
