// PETS planning with trajectory sampling (Chua et al. 2018): at each step, CEM maximizes the mean
// return over particles, each of which follows one ensemble member to the horizon.
//
// Departures, which reduce PETS's 35,000 particles per action to about 1,000: one particle for each
// member, not 20; a population of 48 for 3 iterations, not 350 for 5; and action repeat, which
// lengthens the horizon. The constant sequences at both action limits are always evaluated.
#pragma once

#include "core/control_task.h"
#include "planning/cem.h"

namespace unfog {

// One instance plans one episode.
class Pets {
 public:
  Pets(const ControlTask& task, Random random)
      : task_(&task), random_(random), plan_(Eigen::VectorXf::Zero(task.planning_horizon)) {}

  // `step` counts from the start of the episode.
  double select_action(DynamicsModel& model, const Eigen::VectorXd& state, int step);

 private:
  Eigen::RowVectorXf evaluate_candidates(DynamicsModel& model, const Eigen::VectorXd& state,
                                         int step, const Eigen::MatrixXf& controls);

  const ControlTask* task_;
  Random random_;
  Eigen::VectorXf plan_;  // Starts at the current action.
  int action_index_ = 0;
};

}  // namespace unfog
