// Policy iteration (Howard 1960) and value iteration (Bellman 1957) in a discounted MDP. Cost is
// measured in model queries, one for each state-action pair evaluated.
//
// Departure: policy evaluation is iterative, warm-started from the previous policy's values, in
// place of solving a linear system.
#pragma once

#include <vector>

#include "planning/discounted_mdp.h"

namespace unfog {

class DynamicProgrammingSolver {
 public:
  DynamicProgrammingSolver(const DiscountedMdp& mdp, bool use_policy_iteration);

  // One sweep over the states. Returns false once it has converged.
  bool run_sweep();

  [[nodiscard]] const Eigen::VectorXd& get_values() const { return values_; }
  [[nodiscard]] const std::vector<int>& get_policy() const { return policy_; }
  [[nodiscard]] double get_query_count() const { return query_count_; }

 private:
  DiscountedMdp mdp_;
  bool use_policy_iteration_;
  bool is_evaluating_;
  Eigen::VectorXd values_;
  std::vector<int> policy_;
  double query_count_ = 0;
};

// The discounted return of `policy` from the initial state, to six digits.
double evaluate_discounted_policy(const DiscountedMdp& mdp, const std::vector<int>& policy);

}  // namespace unfog
