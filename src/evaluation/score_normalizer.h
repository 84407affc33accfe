// Normalizes returns under a known reward: 0 is the random policy, and 1 is an expert, a planner
// with the true reward, the true dynamics and a large fixed budget. Neither depends on a run's
// seed.
#pragma once

#include <optional>

#include "envs/environment.h"
#include "evaluation/simulated_teacher.h"
#include "planning/cem.h"
#include "planning/extremal_trajectory_search.h"

namespace unfog {

class ScoreNormalizer {
 public:
  // The true reward is `weights` times `true_features`.
  ScoreNormalizer(Environment& environment, const FeatureMap& true_features,
                  Eigen::VectorXd weights);

  // In an expensive task the expert is planned incrementally: call `prepare` until `is_ready`
  // before any method below.
  [[nodiscard]] bool is_ready() const { return !search_; }
  [[nodiscard]] float get_progress() const { return search_ ? search_->get_progress() : 1; }
  void prepare();

  // The true reward of each step.
  [[nodiscard]] Eigen::VectorXd compute_rewards(const Trajectory& clip) const;
  [[nodiscard]] const ReturnRange& get_return_range() const { return range_; }
  [[nodiscard]] double compute_score(const Trajectory& clip) const;

 private:
  void plan_expert(const TrajectoryLibrary& library, int start_count, const CemConfig& cem_config);

  const Environment& environment_;
  const FeatureMap& true_features_;
  Eigen::VectorXd weights_;
  RolloutEngine simulator_;
  Random random_{0, "yardstick"};
  std::optional<ExtremalTrajectorySearch> search_;
  ReturnRange range_;
};

}  // namespace unfog
