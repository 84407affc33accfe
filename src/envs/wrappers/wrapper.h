// Wrappers: environments that modify another environment.
#pragma once

#include "envs/environment.h"

namespace unfog {

// Forwards every virtual method to the wrapped environment.
class Wrapper : public Environment {
 public:
  Wrapper(std::unique_ptr<Environment> inner, EnvironmentInfo info)
      : Environment(std::move(info)), inner_(std::move(inner)) {}

  [[nodiscard]] Eigen::VectorXd reset(Random& random) const override {
    return inner_->reset(random);
  }
  [[nodiscard]] StepResult step(const Eigen::VectorXd& state, const Eigen::VectorXd& action,
                                Random& random) const override {
    return inner_->step(state, action, random);
  }
  [[nodiscard]] Eigen::VectorXf observe(const Eigen::VectorXd& state) const override {
    return inner_->observe(state);
  }
  void predict_next_states(Batch& states, const Batch& actions, Batch& uncertainty) override {
    inner_->predict_next_states(states, actions, uncertainty);
  }
  [[nodiscard]] Scene render(const Eigen::MatrixXd& states,
                             const std::string& color) const override {
    return inner_->render(states, color);
  }
  [[nodiscard]] Scene render_overview(std::span<const Trajectory> clips) const override {
    return inner_->render_overview(clips);
  }
  [[nodiscard]] Point get_map_position(const Eigen::VectorXf& observation) const override {
    return inner_->get_map_position(observation);
  }
  [[nodiscard]] bool is_unsafe(const Trajectory& clip) const override {
    return inner_->is_unsafe(clip);
  }

 private:
  std::unique_ptr<Environment> inner_;
};

// A step applies its action `count` times, or until termination. If `ignore_termination` is set,
// termination is reported as `is_success` and the dynamics continue, with no further reward in that
// step.
std::unique_ptr<Environment> repeat_actions(std::unique_ptr<Environment> inner, int count,
                                            bool ignore_termination);

// One axis of a map over the state space.
struct MapAxis {
  int variable;
  const char* label;
};

// Prepares a control task for reward-free exploration: an 11 × 11 map over the range of two state
// variables, an encoder, single-precision states, and a time limit of at most 100 steps.
std::unique_ptr<Environment> add_coverage_map(std::unique_ptr<Environment> inner, MapAxis x_axis,
                                              MapAxis y_axis);

}  // namespace unfog
