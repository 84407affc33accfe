#pragma once

#include <Eigen/Core>

namespace unfog {

// One episode, from the environment or from a model rollout.
struct Trajectory {
  Eigen::MatrixXd states;   // columns: the initial state, then the state after each step
  Eigen::VectorXd actions;  // the action vectors, concatenated
};

}  // namespace unfog
