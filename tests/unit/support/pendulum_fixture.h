// A pendulum, upright at angle 0, whose maximum torque is half of gravity's, with a replay buffer
// of random transitions.
#pragma once

#include "models/differentiable_mlp_dynamics.h"
#include "rl/td3.h"

namespace unfog {

struct PendulumFixture {
  static constexpr float kDt = 0.1F;

  static Eigen::VectorXf compute_next_state(const Eigen::VectorXf& state, float torque) {
    const float velocity = 0.99F * state[1] + kDt * (4 * std::sin(state[0]) + 2 * torque);
    return Eigen::Vector2f(state[0] + kDt * velocity, velocity);
  }

  PendulumFixture() {
    for (int i = 0; i < 2000; ++i) {
      const Eigen::Vector2f state(random.sample_uniform(-3.2F, 3.2F), 3 * random.sample_normal());
      const float torque = random.sample_uniform(-1, 1);
      replay_buffer.add_transition(state, Eigen::VectorXf::Constant(1, torque),
                                   compute_next_state(state, torque), false);
    }
  }

  float train_model(int update_count) {
    float error = 0;
    for (int update = 0; update < update_count; ++update) {
      replay_buffer.gather_batch(replay_buffer.sample_indices(64, random), transitions);
      error = model.train_step(
          transitions.states, make_state_actions(transitions.states), transitions.next_states,
          0.01F * (1 - static_cast<float>(update) / static_cast<float>(update_count)));
    }
    return error;
  }

  [[nodiscard]] Batch make_state_actions(const Batch& states) const {
    Batch observations;
    Batch state_actions;
    encoder.encode_observations(states, observations);
    concatenate_state_action(transitions.actions, observations, state_actions);
    return state_actions;
  }

  Random random{2};
  ObservationEncoder encoder{{{{.name = "angle", .is_angle = true}, {"speed"}}, {"push"}},
                             Eigen::Vector2f::Zero(),
                             Eigen::Vector2f(3, 4)};
  ReplayBuffer replay_buffer{2, 1};
  DifferentiableMlpDynamics model{encoder, {{1, -1}, {1, 1}, kDt}, 16, Random(3)};
  TransitionBatch transitions;
};

}  // namespace unfog
