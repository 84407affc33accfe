#include "rl/td3.h"

#include <algorithm>

namespace unfog {

void EncodedTransitionBatch::encode_transitions(const ObservationEncoder& encoder,
                                                const TransitionBatch& transitions) {
  encoder.encode_observations(transitions.states, observations);
  encoder.encode_observations(transitions.next_states, next_observations);
  actions = transitions.actions;
  not_done = transitions.not_done;
  rewards.reshape(1, not_done.columns());
}

void concatenate_state_action(const Batch& actions, const Batch& observations,
                              Batch& state_actions) {
  state_actions.reshape(actions.rows() + observations.rows(), observations.columns());
  for (int q = 0; q < state_actions.get_packet_count(); q += 2) {  // A panel's rows are contiguous.
    std::copy_n(&actions.packet_at(0, q), 2 * actions.rows(), &state_actions.packet_at(0, q));
    std::copy_n(&observations.packet_at(0, q), 2 * observations.rows(),
                &state_actions.packet_at(actions.rows(), q));
  }
}

Td3::Td3(int observation_size, int action_size, const Td3Config& config, Random random)
    : config_(config),
      random_(random),
      actor_(
          Mlp({observation_size, config.hidden_size, config.hidden_size, action_size}, random_)) {
  for (int i = 0; i < config.critic_count; ++i)
    critics_.emplace_back(
        Mlp({action_size + observation_size, config.hidden_size, config.hidden_size, 1}, random_));
}

const Batch& Td3::compute_actions(Mlp& actor, const Batch& observations, float noise_stddev) {
  preactivation_ = &actor.forward(observations);
  actions_.reshape(preactivation_->rows(), observations.columns());
  for (int row = 0; row < actions_.rows(); ++row) {
    for (int q = 0; q < actions_.get_packet_count(); ++q) {
      const Float4 action = tanh(preactivation_->packet_at(row, q));
      actions_.packet_at(row, q) =
          noise_stddev == 0
              ? action
              : clamp(action + noise_stddev * clamp(random_.sample_normal4(), -2.5F, 2.5F), -1, 1);
    }
  }
  return actions_;
}

void Td3::train_step(const EncodedTransitionBatch& encoded) {
  concatenate_state_action(compute_target_actions(encoded.next_observations),
                           encoded.next_observations, state_actions_);
  const Batch& q1 = compute_target_values(0, state_actions_);
  const Batch& q2 = compute_target_values(1, state_actions_);
  targets_.reshape(1, state_actions_.columns());
  for (int q = 0; q < targets_.get_packet_count(); ++q) {
    targets_.packet_at(0, q) =
        compute_td_target(encoded.rewards.packet_at(0, q), encoded.not_done.packet_at(0, q),
                          min(q1.packet_at(0, q), q2.packet_at(0, q)));
  }
  concatenate_state_action(encoded.actions, encoded.observations, state_actions_);
  for (const int critic_index : {0, 1}) update_critic(critic_index, state_actions_, targets_);
  if (should_update_actor_) update_actor(0, encoded.observations);
  should_update_actor_ = !should_update_actor_;
}

void Td3::update_critic(int critic_index, const Batch& state_actions, const Batch& targets,
                        const Batch* weights) {
  TrainableNetwork& trainable = critics_[critic_index];
  const Batch& values = trainable.online.forward(state_actions);
  value_gradient_.reshape(1, state_actions.columns());
  for (int q = 0; q < value_gradient_.get_packet_count(); ++q) {
    const Float4 residual = (values.packet_at(0, q) - targets.packet_at(0, q)) /
                            static_cast<float>(state_actions.columns());
    value_gradient_.packet_at(0, q) =
        weights == nullptr ? residual : residual * weights->packet_at(0, q);
  }
  trainable.online.backward(state_actions, value_gradient_);
  trainable.optimizer.step(trainable.online.get_weights(), trainable.online.get_gradients(),
                           config_.learning_rate);
}

void Td3::update_actor(int critic_index, const Batch& observations) {
  const float inverse_batch_size = 1 / static_cast<float>(observations.columns());
  concatenate_state_action(compute_actions(observations), observations, state_actions_);
  critics_[critic_index].online.forward(state_actions_);
  value_gradient_.reshape(1, observations.columns());
  for (int q = 0; q < value_gradient_.get_packet_count(); ++q)
    value_gradient_.packet_at(0, q) = splat(-inverse_batch_size);
  action_gradient_.reshape(actions_.rows(), observations.columns());
  critics_[critic_index].online.compute_input_gradient(value_gradient_, action_gradient_);
  for (int row = 0; row < actions_.rows(); ++row) {
    for (int q = 0; q < actions_.get_packet_count(); ++q) {
      const Float4 action = actions_.packet_at(row, q);
      Float4& gradient = action_gradient_.packet_at(row, q);
      gradient = gradient * (1 - action * action) + config_.preactivation_penalty *
                                                        inverse_batch_size *
                                                        preactivation_->packet_at(row, q);
    }
  }
  actor_.online.backward(observations, action_gradient_);
  actor_.optimizer.step(actor_.online.get_weights(), actor_.online.get_gradients(),
                        config_.learning_rate);
  actor_.target.soft_update(actor_.online, config_.target_update_rate);
  for (TrainableNetwork& trainable : critics_)
    trainable.target.soft_update(trainable.online, config_.target_update_rate);
}

}  // namespace unfog
