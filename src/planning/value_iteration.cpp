#include "planning/value_iteration.h"

#include <algorithm>

namespace unfog {

TabularPolicy FiniteHorizonMdp::solve() const {
  return compute_greedy_policy(
      topology, horizon,
      [&](int /*step*/, int state, const SuccessorValues& next_values) -> Eigen::Vector4d {
        return (model[state] * next_values).array() + reward[state];
      });
}

double FiniteHorizonMdp::evaluate_policy(const TabularPolicy& policy) const {
  return run_backward_induction(
      topology, horizon, [&](int step, int state, const SuccessorValues& next_values) {
        return reward[state] +
               policy.get_action_probabilities(step, state).dot(model[state] * next_values);
      });
}

TabularPolicy FiniteHorizonMdp::solve_with_bonus(const Eigen::Matrix4Xd& bonuses) const {
  return compute_greedy_policy(
      topology, horizon,
      [&](int step, int state, const SuccessorValues& next_values) -> Eigen::Vector4d {
        return ((model[state] * next_values + bonuses.col(state)).array() + reward[state])
            .max(0)
            .min(horizon - step);
      });
}

// Moves probability mass `radius` / 2 to the worst successor, from the others in descending order
// of value.
TabularPolicy FiniteHorizonMdp::solve_robust(double radius) const {
  return compute_greedy_policy(
      topology, horizon, [&](int /*step*/, int state, const SuccessorValues& next_values) {
        Eigen::Vector4d values = (model[state] * next_values).array() + reward[state];
        Eigen::Vector4d remaining_mass = Eigen::Vector4d::Constant(radius / 2);
        const double worst = next_values.minCoeff();
        SuccessorValues remaining_values = next_values;
        int best = 0;
        while (remaining_values.maxCoeff(&best) > worst) {
          remaining_values[best] = worst;
          const Eigen::Vector4d moved_mass = remaining_mass.cwiseMin(model[state].col(best));
          values -= (next_values[best] - worst) * moved_mass;
          remaining_mass -= moved_mass;
        }
        return values;
      });
}

}  // namespace unfog
