// The part of a tabular MDP that is visible to a learner: each state's successor in each of 4
// directions. It excludes the transition probabilities.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <vector>

namespace unfog {

inline constexpr int kDirectionCount = 4;  // also the action count: north, east, south, west

// The values of the 4 successors, then that of the state itself.
using SuccessorValues = Eigen::Matrix<double, kDirectionCount + 1, 1>;

// One state's P(outcome | action), with one row per action and one column per outcome.
using TransitionProbabilities = Eigen::Matrix<double, kDirectionCount, kDirectionCount + 1>;

// Indexed by state.
using TransitionModel = std::vector<TransitionProbabilities>;

// States are sorted by distance from the initial state, which has index 0.
struct GridTopology {
  std::vector<std::array<int, kDirectionCount>> successors;
  std::vector<int> reachable_counts;  // [d] is the number of states within distance d
  std::vector<int> zones;             // states in a zone share their probabilities; may be empty

  [[nodiscard]] int get_state_count() const { return static_cast<int>(successors.size()); }
  [[nodiscard]] int get_max_distance() const {
    return static_cast<int>(reachable_counts.size()) - 1;
  }
  [[nodiscard]] int get_reachable_count(int step) const {
    return reachable_counts[std::min(step, get_max_distance())];
  }

  // `outcome` is a direction, or kDirectionCount for remaining in `state`.
  [[nodiscard]] int get_successor(int state, int outcome) const {
    return outcome < kDirectionCount ? successors[state][outcome] : state;
  }

  [[nodiscard]] SuccessorValues get_successor_values(int state, const double* values) const {
    const auto& [north, east, south, west] = successors[state];
    return {values[north], values[east], values[south], values[west], values[state]};
  }
};

// One environment transition (s, a, s′).
struct TabularTransition {
  int state = 0, action = 0, next_state = 0;
};

}  // namespace unfog
