#include "planning/policy_iteration.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace unfog {

DynamicProgrammingSolver::DynamicProgrammingSolver(const DiscountedMdp& mdp,
                                                   bool use_policy_iteration)
    : mdp_(mdp),
      use_policy_iteration_(use_policy_iteration),
      is_evaluating_(use_policy_iteration),
      values_(Eigen::VectorXd::Zero(mdp.topology.get_state_count())),
      policy_(mdp.topology.get_state_count()) {}

bool DynamicProgrammingSolver::run_sweep() {
  constexpr double kTolerance = 1e-3;
  const Eigen::VectorXd previous_values = values_;
  for (int state = 0; state < previous_values.size(); ++state) {
    const Eigen::Vector4d action_values = mdp_.compute_action_values(state, previous_values);
    values_[state] =
        is_evaluating_ ? action_values[policy_[state]] : action_values.maxCoeff(&policy_[state]);
  }
  query_count_ +=
      static_cast<double>(previous_values.size()) * (is_evaluating_ ? 1 : kDirectionCount);
  const bool has_converged = (values_ - previous_values).cwiseAbs().maxCoeff() < kTolerance;
  if (has_converged && !is_evaluating_) return false;
  is_evaluating_ = use_policy_iteration_ && !has_converged;
  return true;
}

double evaluate_discounted_policy(const DiscountedMdp& mdp, const std::vector<int>& policy) {
  Eigen::VectorXd values = mdp.reward;
  for (double max_change = 1; max_change > 1e-7;) {
    max_change = 0;
    for (int state = 0; state < values.size(); ++state) {
      const double value =
          mdp.reward[state] +
          mdp.discount * mdp.model[state]
                             .row(policy[state])
                             .dot(mdp.topology.get_successor_values(state, values.data()));
      max_change = std::max(max_change, std::fabs(value - std::exchange(values[state], value)));
    }
  }
  return values[0];
}

}  // namespace unfog
