#include "bandits/bayes_optimal.h"

#include <algorithm>
#include <optional>

namespace unfog {
namespace {

// Orders count triples by their sum, so those with a sum up to any bound form a prefix. Within a
// round, they determine the fourth count.
int get_state_index(int a, int b, int c) {
  const int triple_sum = a + b + c;
  return triple_sum * (triple_sum + 1) * (triple_sum + 2) / 6 + (a + b) * (a + b + 1) / 2 + a;
}

}  // namespace

BayesOptimalTable::BayesOptimalTable(int round_count) : prefers_second_arm_(round_count) {
  std::vector<double> next_values(get_state_index(0, 0, round_count + 1));
  std::vector<double> values = next_values;
  for (int round = round_count; round-- > 0; values.swap(next_values)) {
    prefers_second_arm_[round].resize(get_state_index(0, 0, round + 1));
    for (int triple_sum = 0, index = 0; triple_sum <= round; ++triple_sum) {
      for (int first_pulls = 0; first_pulls <= triple_sum; ++first_pulls) {
        const int second_successes = triple_sum - first_pulls;
        const double second_mean = (second_successes + 1.0) / (round - first_pulls + 2);
        const int first_next_index = get_state_index(0, first_pulls + 1, second_successes);
        const int second_next_index = get_state_index(0, first_pulls, second_successes + 1);
        for (int first_successes = 0; first_successes <= first_pulls; ++first_successes, ++index) {
          const double first_mean = (first_successes + 1.0) / (first_pulls + 2);
          const double first_value =
              first_mean * (1 + next_values[first_next_index + first_successes + 1]) +
              (1 - first_mean) * next_values[first_next_index + first_successes];
          const double second_value =
              second_mean * (1 + next_values[second_next_index + first_successes]) +
              (1 - second_mean) * next_values[index];
          values[index] = std::max(first_value, second_value);
          prefers_second_arm_[round][index] = second_value > first_value;
        }
      }
    }
  }
  expected_return_ = next_values[0];
}

int BayesOptimalTable::select_arm(int first_successes, int first_failures, int second_successes,
                                  int second_failures) const {
  return prefers_second_arm_[first_successes + first_failures + second_successes + second_failures]
                            [get_state_index(first_successes, first_failures, second_successes)]
             ? 1
             : 0;
}

const BayesOptimalTable& get_bayes_optimal_table(int round_count) {
  static std::optional<BayesOptimalTable> cached;
  if (!cached || cached->get_round_count() != round_count) cached.emplace(round_count);
  return *cached;
}

}  // namespace unfog
