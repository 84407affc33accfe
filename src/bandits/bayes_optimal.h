// The Bayes-optimal policy for two Bernoulli arms with uniform priors and a known horizon. It runs
// backward induction over all success and failure counts, so its cost is O(round_count⁴).
#pragma once

#include <vector>

namespace unfog {

class BayesOptimalTable {
 public:
  explicit BayesOptimalTable(int round_count);

  [[nodiscard]] int get_round_count() const { return static_cast<int>(prefers_second_arm_.size()); }
  [[nodiscard]] double get_expected_return() const { return expected_return_; }
  [[nodiscard]] int select_arm(int first_successes, int first_failures, int second_successes,
                               int second_failures) const;

 private:
  std::vector<std::vector<bool>> prefers_second_arm_;  // Indexed by round, then by state.
  double expected_return_;
};

// Caches the table for the most recent `round_count`.
const BayesOptimalTable& get_bayes_optimal_table(int round_count);

}  // namespace unfog
