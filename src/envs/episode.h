// The states and actions of one episode, which is run one step at a time.
#pragma once

#include "envs/environment.h"

namespace unfog {

class Episode {
 public:
  Episode(const Eigen::VectorXd& initial_state, int max_steps)
      : states_(initial_state), max_steps_(max_steps) {}
  Episode(const Environment& environment, Random& random)
      : Episode(environment.reset(random), environment.get_info().max_episode_steps) {}

  // `environment` is a parameter because its physics may change during an episode.
  StepResult step(const Environment& environment, const Eigen::VectorXd& action, Random& random);

  // Adds `impulse` to the current state, as an external disturbance.
  void apply_impulse(const Eigen::VectorXd& impulse);

  [[nodiscard]] int get_step_count() const { return static_cast<int>(actions_.cols()); }
  [[nodiscard]] bool is_done() const { return done_; }  // terminated or truncated
  [[nodiscard]] double get_return() const { return return_; }
  [[nodiscard]] Eigen::VectorXd get_state() const { return states_.rightCols(1); }
  [[nodiscard]] const Eigen::MatrixXd& get_states() const { return states_; }
  [[nodiscard]] Transitions get_last_transition() const {
    return {states_.col(get_step_count() - 1), actions_.rightCols(1), get_state()};
  }

  // The prediction of `model` for each state from `first_step` on, given the real actions. The
  // prediction is reset to the real state every `kOpenLoopHorizon` steps and after an impulse.
  static constexpr int kOpenLoopHorizon = 25;
  [[nodiscard]] Eigen::MatrixXd predict_open_loop(DynamicsModel& model, int first_step) const;

 private:
  Eigen::MatrixXd states_, actions_;
  int max_steps_;
  int impulse_step_ = 0;
  double return_ = 0;
  bool done_ = false;
};

}  // namespace unfog
