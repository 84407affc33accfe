// Evolutionary search for the extreme points of the feasible feature set: for each of many random
// directions in feature space, the trajectory with the largest projection. Every linear reward is
// maximized at an extreme point, and pairs of them have the largest feature differences.
#pragma once

#include "planning/elite_search.h"

namespace unfog {

// Starts from `library` and rejects trajectories above its `max_uncertainty`. Each child is
// evaluated in every direction. With `vary_initial_state`, the initial state is also optimized,
// within the task's initial state range.
class ExtremalTrajectorySearch {
 public:
  ExtremalTrajectorySearch(const TrajectoryLibrary& library, const RolloutEngine& rollout_engine,
                           bool vary_initial_state, Random random);

  [[nodiscard]] float get_progress() const {
    return static_cast<float>(generation_) / static_cast<float>(generation_count_);
  }
  void run_generation();  // One child for each direction.

  // The best controls so far, with a column for each direction.
  [[nodiscard]] const Eigen::MatrixXf& get_elites() const { return search_.get_elites(); }

  // Runs the remaining generations. Directions may share an elite, so the result is padded with
  // trajectories of the initial library.
  TrajectoryLibrary run_to_completion();

 private:
  RolloutEngine rollout_engine_;
  Random random_;
  int generation_count_, generation_ = 0;
  float max_uncertainty_;
  EliteSearch search_;
  Eigen::MatrixXf output_controls_;
};

// A diverse initial population for any search.
TrajectoryLibrary make_initial_library(const RolloutEngine& rollout_engine, Random random);

}  // namespace unfog
