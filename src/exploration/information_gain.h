// Entropy and Bayesian updates over a finite set of hypotheses, for greedy test selection by
// expected information gain.
#pragma once

#include <Eigen/Core>
#include <cmath>

namespace unfog {

// -p log₂ p. All entropies here are in bits.
inline double compute_entropy_term(double probability) {
  return probability > 0 ? -probability * std::log2(probability) : 0;
}
inline double compute_binary_entropy(double probability) {
  return compute_entropy_term(probability) + compute_entropy_term(1 - probability);
}

inline double compute_entropy(const Eigen::VectorXd& probabilities) {
  double bits = 0;
  for (const double probability : probabilities) bits += compute_entropy_term(probability);
  return bits;
}

// The information gain of a question whose true answer is yes with `yes_probability`, and whose
// reported answer is flipped with probability `error_rate`.
inline double compute_binary_information_gain(double yes_probability, double error_rate) {
  return compute_binary_entropy(yes_probability + error_rate * (1 - 2 * yes_probability)) -
         compute_binary_entropy(error_rate);
}

// Bayes' rule. Returns `belief` unchanged if the outcome has probability 0.
inline Eigen::VectorXd compute_posterior(const Eigen::VectorXd& belief,
                                         const Eigen::VectorXd& likelihood) {
  const double evidence = belief.dot(likelihood);
  return evidence > 0 ? Eigen::VectorXd(belief.cwiseProduct(likelihood) / evidence) : belief;
}

// The expected posterior entropy after a test. `likelihoods` has a column for each outcome.
inline double compute_expected_entropy(const Eigen::VectorXd& belief,
                                       const Eigen::MatrixXd& likelihoods) {
  double bits = 0;
  for (int outcome = 0; outcome < likelihoods.cols(); ++outcome) {
    const Eigen::VectorXd likelihood = likelihoods.col(outcome);
    bits += belief.dot(likelihood) * compute_entropy(compute_posterior(belief, likelihood));
  }
  return bits;
}

}  // namespace unfog
