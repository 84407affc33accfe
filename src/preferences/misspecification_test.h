// Tests whether a linear reward on a task's features can explain a labeller's answers.
#pragma once

#include <span>

#include "preferences/label.h"

namespace unfog {

struct MisspecificationResult {
  int strict_count = 0;  // strict preferences
  int error_count = 0;   // strict preferences that the weights mispredict

  // Compares a reward with additional basis functions of each state variable to the linear reward,
  // by the Laplace approximation. Label noise alone does not increase it.
  double log_bayes_factor = 0;

  // True if the Bayes factor exceeds 10, or the error rate exceeds 30% by one standard error.
  [[nodiscard]] bool is_poor_fit() const;
};

// The first `weights.size()` rows of each observation matrix are the task's features.
MisspecificationResult test_misspecification(std::span<const ObservationLabel> pairs,
                                             const Eigen::VectorXf& weights);

}  // namespace unfog
