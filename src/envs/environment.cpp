#include "envs/environment.h"

namespace unfog {
namespace {

Eigen::VectorXd sample_uniform(Eigen::VectorXd low, const Eigen::VectorXd& high, Random& random) {
  for (Eigen::Index i = 0; i < low.size(); ++i)
    low[i] += (high[i] - low[i]) * random.sample_uniform();
  return low;
}

}  // namespace

Environment::Environment(EnvironmentInfo info) : info_(std::move(info)) {
  if (const auto& task = info_.preference_task) {
    info_.encoder.spec = static_cast<const EnvironmentSpec&>(*task);
    info_.max_episode_steps = task->get_step_count();
    info_.initial_low = info_.initial_high = task->initial_state;
  } else if (info_.control_task) {
    info_.encoder.spec = static_cast<const EnvironmentSpec&>(get_control_task());
    if (info_.max_episode_steps == 0)
      info_.max_episode_steps = get_control_task().max_episode_steps;
  }
}

Eigen::VectorXd Environment::reset(Random& random) const {
  return sample_uniform(info_.initial_low, info_.initial_high, random);
}

void Environment::predict_next_states(Batch& states, const Batch& actions, Batch& uncertainty) {
  for (int column = 0; column < states.columns(); ++column) {
    states.set_column(column, compute_next_state(states.get_column(column).cast<double>(),
                                                 actions.get_column(column).cast<double>())
                                  .cast<float>());
  }
  uncertainty.reset(1, states.columns());
}

Eigen::VectorXd Environment::quantize_action(Eigen::VectorXf action) const {
  if (info_.control_task) action[0] = get_control_task().quantize_action(action[0]);
  return action.cast<double>();
}

Eigen::VectorXd Environment::sample_action(Random& random) const {
  Eigen::VectorXf action(get_spec().get_action_dim());
  for (float& value : action) value = random.sample_uniform(-1, 1);
  return quantize_action(std::move(action));
}

Transitions Environment::sample_transitions(int count, Random& random) const {
  const Eigen::MatrixXd states = info_.state_low.replicate(1, count);
  Transitions transitions{states, Eigen::MatrixXd(get_spec().get_action_dim(), count), states};
  for (int i = 0; i < count; ++i) {
    transitions.states.col(i) = sample_uniform(info_.state_low, info_.state_high, random);
    transitions.actions.col(i) = sample_action(random);
    transitions.next_states.col(i) =
        step(transitions.states.col(i), transitions.actions.col(i), random).state;
  }
  return transitions;
}

Eigen::VectorXd Environment::compute_next_state(const Eigen::VectorXd& state,
                                                const Eigen::VectorXd& action) const {
  Random unused(0);
  return step(state, action, unused).state;
}

Trajectory Environment::rollout(const Eigen::VectorXd& initial_state, const Policy& policy,
                                Random noise) const {
  const PreferenceTask& task = get_task();
  Trajectory clip{initial_state.replicate(1, task.get_step_count() + 1),
                  Eigen::VectorXd(task.get_action_sequence_size())};
  for (int i = 0; i < task.get_step_count(); ++i) {
    auto action = clip.actions.segment(task.get_action_offset(i), task.get_action_dim());
    if (i % task.action_repeat == 0) action = policy(clip.states.col(i), i);
    clip.states.col(i + 1) = step(clip.states.col(i), action, noise).state;
  }
  return clip;
}

}  // namespace unfog
