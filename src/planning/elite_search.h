// Evolutionary search for the best trajectory under each of many linear rewards at once. Every
// child is scored under every reward, so rewards with similar optima share their progress.
//
// Besides Gaussian mutation it uses the line mutation of Vassiliades and Mouret (2018), and one
// that moves part of an action to a later time. That one keeps the action's integral, such as a
// heading.
#pragma once

#include <vector>

#include "planning/rollout.h"

namespace unfog {

class EliteSearch {
 public:
  // `rewards` has a column of weights for each reward, on the features of `rollout_engine`. A
  // trajectory whose model uncertainty exceeds `max_uncertainty` is rejected.
  EliteSearch(RolloutEngine rollout_engine, const Eigen::MatrixXf& rewards, float max_uncertainty);

  // Offers each column of `controls`. Without `results`, it rolls them out.
  void add_candidates(const Eigen::MatrixXf& controls, const RolloutResults& results);
  void add_candidates(const Eigen::MatrixXf& controls);

  // Requires at least one candidate. Each generation has one child for each reward.
  void run_generations(int generation_count, Random& random);

  // The best controls so far, with a column for each reward.
  [[nodiscard]] const Eigen::MatrixXf& get_elites() const { return elites_; }

 private:
  void mutate(Eigen::Ref<Eigen::VectorXf> controls, Random& random) const;

  RolloutEngine rollout_engine_;
  Batch rewards_;
  float max_uncertainty_;
  Eigen::MatrixXf elites_;
  std::vector<Float4> best_returns_;
};

// The distinct columns of `controls`, in the order of their first occurrence.
Eigen::MatrixXf remove_duplicate_columns(const Eigen::MatrixXf& controls);

}  // namespace unfog
