// Finite-horizon value iteration: standard; with a bonus, as in UCBVI (Azar et al. 2017) and PEVI
// (Jin et al. 2021); and robust (Iyengar 2005; Nilim and El Ghaoui 2005). A reward is received for
// each step spent in a state. Each step evaluates only the states reachable by then.
//
// Departure: robust value iteration has a finite horizon in place of a discount.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/tabular_mdp.h"
#include "math/random.h"

namespace unfog {

// A non-stationary policy that is uniform over the greedy actions of each step and state.
class TabularPolicy {
 public:
  TabularPolicy() = default;
  TabularPolicy(int state_count, int horizon)
      : state_count_(state_count), horizon_(horizon), greedy_masks_(state_count * horizon) {}

  [[nodiscard]] int get_horizon() const { return horizon_; }

  // Stores the actions that maximize `values`, and returns the maximum.
  double set_greedy_actions(int step, int state, const Eigen::Vector4d& values) {
    const double max_value = values.maxCoeff();
    unsigned mask = 0;
    for (int action = 0; action < kDirectionCount; ++action)
      mask |= static_cast<unsigned>(values[action] == max_value) << action;
    greedy_masks_[step * state_count_ + state] = mask;
    return max_value;
  }

  [[nodiscard]] Eigen::Vector4d get_action_probabilities(int step, int state) const {
    return Eigen::Vector4d::Map(
        kProbabilitiesByMask[greedy_masks_[step * state_count_ + state]].data());
  }
  int sample_action(int step, int state, Random& random) const {
    return sample_categorical(get_action_probabilities(step, state), random);
  }

  double value = 0;  // Of the initial state, as estimated by the planner.

 private:
  // Indexed by the mask of greedy actions. An empty mask gives the uniform distribution.
  static constexpr auto kProbabilitiesByMask = [] {
    std::array<std::array<double, kDirectionCount>, 1 << kDirectionCount> probabilities{};
    for (unsigned mask = 0; mask < probabilities.size(); ++mask) {
      const unsigned best = mask == 0 ? probabilities.size() - 1 : mask;
      for (int action = 0; action < kDirectionCount; ++action)
        probabilities[mask][action] = (best >> action & 1) / (1.0 * std::popcount(best));
    }
    return probabilities;
  }();

  int state_count_ = 0, horizon_ = 0;
  std::vector<std::uint8_t> greedy_masks_;  // A bit for each action.
};

// Iterates from the last step to the first, and returns the initial state's value.
// `compute_value(step, state, successor_values)` returns a state's value.
template <class ValueFunction>
double run_backward_induction(const GridTopology& topology, int horizon,
                              ValueFunction compute_value) {
  std::vector<double> values(topology.get_state_count());
  std::vector<double> next_values = values;
  for (int step = horizon; step-- > 0; values.swap(next_values)) {
    for (int state = 0, count = topology.get_reachable_count(step); state < count; ++state) {
      // Flush to zero: the probability of reaching a distant goal would become denormal, and Wasm
      // has no flush mode.
      const double state_value =
          compute_value(step, state, topology.get_successor_values(state, next_values.data()));
      values[state] = std::fabs(state_value) < 1e-280 ? 0 : state_value;
    }
  }
  return next_values[0];
}

// Backward induction in which `backup` returns a value for each action.
template <class Backup>
TabularPolicy compute_greedy_policy(const GridTopology& topology, int horizon, Backup backup) {
  TabularPolicy policy(topology.get_state_count(), horizon);
  policy.value = run_backward_induction(
      topology, horizon, [&](int step, int state, const SuccessorValues& next_values) {
        return policy.set_greedy_actions(step, state, backup(step, state, next_values));
      });
  return policy;
}

// A transition model, a reward for each state, and a horizon.
struct FiniteHorizonMdp {
  const GridTopology& topology;
  const TransitionModel& model;
  const Eigen::VectorXd& reward;
  int horizon;

  [[nodiscard]] TabularPolicy solve() const;

  // The exact expected return of `policy`.
  [[nodiscard]] double evaluate_policy(const TabularPolicy& policy) const;

  // Requires rewards in [0, 1]. Adds a column of `bonuses`, which may be infinite, to each state's
  // action values, and clamps them to [0, remaining steps]. Positive bonuses give optimism (UCBVI)
  // and negative ones pessimism (PEVI).
  [[nodiscard]] TabularPolicy solve_with_bonus(const Eigen::Matrix4Xd& bonuses) const;

  // Plans against the worst transition probabilities within L1 distance `radius` of the model's.
  // Their support is the four neighbors and the state itself.
  [[nodiscard]] TabularPolicy solve_robust(double radius) const;
};

}  // namespace unfog
