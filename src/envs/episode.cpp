#include "envs/episode.h"

namespace unfog {

StepResult Episode::step(const Environment& environment, const Eigen::VectorXd& action,
                         Random& random) {
  StepResult result = environment.step(get_state(), action, random);
  actions_.conservativeResize(action.size(), get_step_count() + 1);
  actions_.rightCols(1) = action;
  states_.conservativeResize(Eigen::NoChange, get_step_count() + 1);
  states_.rightCols(1) = result.state;
  return_ += result.reward;
  result.truncated = get_step_count() == max_steps_;
  done_ = result.terminated || result.truncated;
  return result;
}

void Episode::apply_impulse(const Eigen::VectorXd& impulse) {
  states_.rightCols(1) += impulse;
  impulse_step_ = get_step_count();
}

Eigen::MatrixXd Episode::predict_open_loop(DynamicsModel& model, int first_step) const {
  Eigen::MatrixXd predicted = states_;
  Batch state;
  Batch uncertainty(1, 1);
  for (int i = std::max(0, first_step - 1) / kOpenLoopHorizon * kOpenLoopHorizon;
       i < get_step_count(); ++i) {
    if (i % kOpenLoopHorizon == 0 || i == impulse_step_)
      state = to_batch(states_.col(i).cast<float>());
    model.predict_next_states(state, to_batch(actions_.col(i).cast<float>()), uncertainty);
    predicted.col(i + 1) = state.get_column(0).cast<double>();
  }
  return predicted.rightCols(get_step_count() + 1 - first_step);
}

}  // namespace unfog
