// Imitation and preference learning in a tabular MDP.
//
// A policy is a matrix of logits with a column for each state. A reward is linear in `features`,
// which has a column for each state. Episodes start in state 0.
#pragma once

#include <span>
#include <vector>

#include "planning/value_iteration.h"
#include "preferences/label.h"

namespace unfog {

using TabularTrajectory = std::vector<TabularTransition>;
using Logits = Eigen::Matrix4Xd;

using TrajectoryPreference = LabelledPair<TabularTrajectory>;  // always strict

Eigen::Vector4d compute_softmax(const Eigen::Vector4d& logits);

// Behaviour cloning: empirical action frequencies with a pseudocount of 0.05.
Logits fit_behaviour_cloning(std::span<const TabularTrajectory> demonstrations, int state_count);

// Adds `weight` times the gradient of the trajectory's log likelihood to `gradient`, and returns
// the log likelihood. With an advantage as `weight`, this is REINFORCE (Williams 1992).
double accumulate_policy_gradient(const Logits& policy, const TabularTrajectory& trajectory,
                                  double weight, Logits& gradient);

// One step of direct preference optimization (Rafailov et al. 2023) on whole trajectories. Returns
// the mean loss before the step.
double run_dpo_step(const Logits& reference, std::span<const TrajectoryPreference> preferences,
                    double beta, double learning_rate, Logits& policy);

// Soft value iteration, for maximum causal entropy inverse RL (Ziebart et al. 2010).
struct SoftValueIteration {
  explicit SoftValueIteration(const FiniteHorizonMdp& mdp);

  std::vector<Logits> probabilities;  // action probabilities at each step
  Eigen::VectorXd visits;             // expected visit count of each state
  double value;                       // of the initial state; d(value)/d(reward) = `visits`
};

Eigen::VectorXd count_visits(const TabularTrajectory& trajectory, int state_count);

// Returns the weights whose soft-optimal policy matches the mean features of `demonstrations`.
Eigen::VectorXd fit_max_entropy_irl(const GridTopology& topology, const TransitionModel& model,
                                    const Eigen::MatrixXd& features,
                                    std::span<const TabularTrajectory> demonstrations);

// Returns the MAP weights under the Bradley-Terry model.
Eigen::VectorXd fit_preference_weights(const Eigen::MatrixXd& features,
                                       std::span<const TrajectoryPreference> preferences);

}  // namespace unfog
