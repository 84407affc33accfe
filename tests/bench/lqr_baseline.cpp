// A baseline for Discover on CartPole: a linear model fitted by least squares, controlled by a
// discrete-time linear-quadratic regulator (LQR).
//
// It receives the transitions that Discover collects with the same seed, and is tested from the
// same initial states. It assumes that the origin is the equilibrium to hold.
#include <emscripten.h>

#include <Eigen/QR>
#include <algorithm>

#include "envs/episode.h"

namespace unfog {
namespace {

// The best of a grid search over seeds 1 to 200, with 5 transitions.
constexpr double kActionCost = 0.1;
constexpr double kRankThreshold = 1e-5;
constexpr int kRiccatiIterations = 1000;

// next_state = state_matrix * state + action_vector * action
struct LinearModel {
  Eigen::Matrix4d state_matrix;
  Eigen::Vector4d action_vector;
};

// Uses the random stream of Discover with collect=random, and in the same order.
Transitions collect_transitions(const Environment& environment, int seed, int step_count) {
  Random random(seed, "collect");
  Episode episode(environment, random);
  Transitions transitions{Eigen::MatrixXd(4, step_count), Eigen::MatrixXd(1, step_count),
                          Eigen::MatrixXd(4, step_count)};
  for (int step = 0; step < step_count; ++step) {
    if (episode.is_done()) episode = Episode(environment, random);
    episode.step(environment, environment.sample_action(random), random);
    const Transitions transition = episode.get_last_transition();
    transitions.states.col(step) = transition.states;
    transitions.actions.col(step) = transition.actions;
    transitions.next_states.col(step) = transition.next_states;
  }
  return transitions;
}

// Regresses the change of state on the state and the action. A pivot below kRankThreshold times the
// largest counts as zero.
LinearModel fit_linear_model(const Transitions& transitions) {
  Eigen::MatrixXd inputs(transitions.size(), 5);
  inputs << transitions.states.transpose(), transitions.actions.transpose();
  const Eigen::MatrixXd targets = (transitions.next_states - transitions.states).transpose();
  Eigen::CompleteOrthogonalDecomposition<Eigen::MatrixXd> decomposition;
  decomposition.setThreshold(kRankThreshold).compute(inputs);
  const Eigen::MatrixXd coefficients = decomposition.solve(targets);
  return {Eigen::Matrix4d::Identity() + coefficients.topRows(4).transpose(),
          coefficients.row(4).transpose()};
}

// Iterates the Riccati equation for the cost |state|² + kActionCost * action². The optimal action
// is -gain * state.
Eigen::RowVector4d compute_lqr_gain(const LinearModel& model) {
  const auto& [a, b] = model;
  Eigen::Matrix4d cost_to_go = Eigen::Matrix4d::Identity();
  Eigen::RowVector4d gain = Eigen::RowVector4d::Zero();
  for (int iteration = 0; iteration < kRiccatiIterations; ++iteration) {
    gain = b.transpose() * cost_to_go * a / (kActionCost + b.dot(cost_to_go * b));
    const Eigen::Matrix4d closed_loop = a - b * gain;
    cost_to_go = Eigen::Matrix4d::Identity() + kActionCost * gain.transpose() * gain +
                 closed_loop.transpose() * cost_to_go * closed_loop;
  }
  return gain;
}

// Starts from the initial state that `PlannerEvaluation` uses for trial_index.
double run_test_episode(const Environment& environment, const Eigen::RowVector4d& gain,
                        int trial_index) {
  Random random(0, "trial", trial_index);
  Episode episode(environment, random);
  while (!episode.is_done()) {
    const double action = std::clamp(-gain.dot(episode.get_state()), -1.0, 1.0);
    episode.step(environment, Eigen::VectorXd::Constant(1, action), random);
  }
  return episode.get_return();
}

}  // namespace

// The mean return over trial_count test episodes, after step_count random transitions.
extern "C" EMSCRIPTEN_KEEPALIVE double evaluate_lqr(int seed, int step_count, int trial_count) {
  const auto environment = make_environment(Suite::kControl, "cartpole-continuous");
  const Eigen::RowVector4d gain =
      compute_lqr_gain(fit_linear_model(collect_transitions(*environment, seed, step_count)));
  if (!gain.allFinite()) return 0;  // a NaN state would never terminate an episode
  double total_return = 0;
  for (int trial_index = 0; trial_index < trial_count; ++trial_index)
    total_return += run_test_episode(*environment, gain, trial_index);
  return total_return / trial_count;
}

}  // namespace unfog
