// A maze with stochastic transitions: a tabular MDP in which every policy can be evaluated exactly.
#pragma once

#include <vector>

#include "envs/tabular/maze.h"
#include "planning/value_iteration.h"

namespace unfog {

struct TransitionNoise {
  double slip = 0;                  // probability of moving in one of the other three directions
  double wind = 0;                  // probability of moving south whatever the action
  std::vector<int> zone_rotations;  // per zone, clockwise quarter turns applied to every action
};

// Assigns the states of `maze` to four zones, and returns their rotations.
std::vector<int> rotate_rooms(Maze& maze);

// The suboptimality of a policy.
struct PolicyGap {
  double policy_return = 0, optimal_return = 0;

  [[nodiscard]] double get_gap() const { return std::max(0.0, optimal_return - policy_return); }
  [[nodiscard]] double get_relative_gap() const {
    return optimal_return > 0 ? get_gap() / optimal_return : 0;
  }
};

class GridWorld {
 public:
  GridWorld(Maze maze, const TransitionNoise& noise, int horizon);

  [[nodiscard]] const Maze& get_maze() const { return maze_; }
  [[nodiscard]] const GridTopology& get_topology() const { return maze_.get_topology(); }
  [[nodiscard]] int get_horizon() const { return horizon_; }
  [[nodiscard]] FiniteHorizonMdp make_mdp(const Eigen::VectorXd& reward) const {
    return {get_topology(), true_model_, reward, horizon_};
  }

  [[nodiscard]] const TransitionModel& get_true_model() const { return true_model_; }
  int sample_next_state(int state, int action, Random& random) const {
    return get_topology().get_successor(state,
                                        sample_categorical(true_model_[state].row(action), random));
  }

  // One episode, in which each action is uniformly random with probability `epsilon`.
  std::vector<TabularTransition> rollout(const TabularPolicy& policy, Random& random,
                                         float epsilon = 0) const;

  // The number of states that are reachable early enough to yield a reward. They have the lowest
  // indices.
  [[nodiscard]] int get_goal_count() const {
    return get_topology().get_reachable_count(horizon_ - 1);
  }

  // Plans in `model` for a reward of 1 in the state `goal`, and evaluates that policy on the true
  // model.
  [[nodiscard]] PolicyGap evaluate_model(const TransitionModel& model, int goal) const;

  // The return of the optimal policy for `reward`.
  [[nodiscard]] double get_optimal_return(const Eigen::VectorXd& reward) const;

  [[nodiscard]] std::vector<Point> get_path(const std::vector<TabularTransition>& episode) const;

 private:
  Maze maze_;
  int horizon_;
  TransitionModel true_model_;
  mutable std::vector<double> optimal_returns_;  // per goal; negative until computed
  mutable Eigen::VectorXd cached_reward_;        // several agents are evaluated on the same reward
  mutable double cached_optimal_return_ = 0;
};

}  // namespace unfog
