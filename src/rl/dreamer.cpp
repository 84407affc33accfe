#include "rl/dreamer.h"

#include <utility>

#include "rl/td3.h"

namespace unfog {
namespace {

constexpr int kRolloutCount = 32;
constexpr int kHorizon = 16;
constexpr float kDiscount = 0.98F;
constexpr float kLambda = 0.9F;
constexpr float kValueScale = 0.25F / (1 - kDiscount);  // Multiplies the critic's output.
constexpr float kRestartProbability = 0.3F;             // For each rollout, in each training step.
constexpr float kUncertaintyPenalty = 0.7F;      // Reward subtracted for each unit of uncertainty.
constexpr float kActionNoiseStddev = 0.3F;       // Before tanh.
constexpr float kActionBiasStddev = 0.2F;        // Before tanh, constant over a rollout.
constexpr float kModelBiasStddev = 0.5F;         // In units of the model's noise scale.
constexpr float kPreactivationPenalty = 0.002F;  // L2 coefficient on the actor's outputs.
constexpr float kMaxGradientNorm = 20;           // In return per half-range of the state.
constexpr float kMaxNormalizedState = 5;         // In half-ranges from the center.

Mlp make_small_output_mlp(int input_size, int output_size, Random& random) {
  constexpr int kHiddenSize = 64;
  Mlp network({input_size, kHiddenSize, kHiddenSize, output_size}, random);
  for (Float4& weight : network.get_weights().back().get_packets()) weight *= 0.1F;
  return network;
}

}  // namespace

void Dreamer::TrainableNetwork::accumulate_gradients(const Batch& inputs, const Batch& gradient,
                                                     const Mlp::Activations& activations) {
  network.backward(inputs, gradient, activations);
  if (accumulated_gradients.empty()) {
    accumulated_gradients = network.get_gradients();
    return;
  }
  for (std::size_t i = 0; i < accumulated_gradients.size(); ++i)
    accumulated_gradients[i].add(network.get_gradients()[i]);
}

void Dreamer::TrainableNetwork::apply_gradients(float learning_rate) {
  optimizer.step(network.get_weights(), accumulated_gradients, learning_rate);
  accumulated_gradients.clear();
}

Dreamer::Dreamer(const ObservationEncoder& encoder, StateRewardFunction reward_function,
                 Random random)
    : encoder_(encoder),
      reward_function_(std::move(reward_function)),
      random_(random),
      actor_{make_small_output_mlp(encoder.get_observation_dim(), encoder.spec.get_action_dim(),
                                   random_)},
      critic_{make_small_output_mlp(encoder.get_observation_dim(), 1, random_)},
      model_bias_(encoder.spec.get_state_dim(), kRolloutCount),
      action_bias_(encoder.spec.get_action_dim(), kRolloutCount),
      rollout_(kHorizon + 1),
      state_action_gradient_(encoder.spec.get_action_dim() + encoder.get_observation_dim(),
                             kRolloutCount),
      action_gradient_(encoder.spec.get_action_dim(), kRolloutCount),
      value_gradient_(encoder.get_observation_dim(), kRolloutCount),
      critic_output_gradient_(1, kRolloutCount),
      unperturbed_row_(1, kRolloutCount) {}

void Dreamer::restart_rollouts(const ReplayBuffer& replay_buffer) {
  const int state_size = encoder_.spec.get_state_dim();
  const bool is_first_call = final_states_.columns() == 0;
  final_states_.reshape(state_size, kRolloutCount);
  for (int column = 0; column < kRolloutCount; ++column) {
    bool should_continue = !is_first_call && random_.sample_uniform() > kRestartProbability;
    for (int row = 0; row < state_size; ++row)
      should_continue &= std::fabs(final_states_(row, column) - encoder_.centre[row]) <
                         kMaxNormalizedState * encoder_.half_range[row];
    if (should_continue) continue;
    final_states_.set_column(column, replay_buffer.get_matrix()
                                         .col(random_.sample_index(replay_buffer.get_size()))
                                         .head(state_size));
    for (int row = 0; row < state_size; ++row)
      model_bias_(row, column) = kModelBiasStddev * random_.sample_normal();
    for (int row = 0; row < action_bias_.rows(); ++row)
      action_bias_(row, column) = kActionBiasStddev * random_.sample_normal();
  }
}

void Dreamer::clamp_states(Batch& states) const {
  for (int row = 0; row < states.rows(); ++row) {
    for (int q = 0; q < states.get_packet_count(); ++q)
      states.packet_at(row, q) =
          encoder_.clamp_variable(row, states.packet_at(row, q), kMaxNormalizedState + 1);
  }
}

void Dreamer::generate_rollouts(DifferentiableDynamics& model) {
  rollout_[0].states = final_states_;
  for (int step = 0; step < kHorizon; ++step) {
    RolloutStep& current = rollout_[step];
    encoder_.encode_observations(current.states, current.observations);
    current.actions = actor_.network.forward(current.observations, current.actor_activations);
    current.actions.add(action_bias_);
    for (int row = 0; row < current.actions.rows(); ++row) {
      for (int q = 0; q < current.actions.get_packet_count(); ++q)
        current.actions.packet_at(row, q) =
            tanh(current.actions.packet_at(row, q) + kActionNoiseStddev * random_.sample_normal4());
    }
    concatenate_state_action(current.actions, current.observations, state_actions_);
    noise_ = model_bias_;
    for (Float4& value : noise_.get_packets()) value += random_.sample_normal4();
    model.predict_step(step, current.states, state_actions_, noise_, rollout_[step + 1].states,
                       current.uncertainty);
    clamp_states(rollout_[step + 1].states);
  }
  final_states_ = rollout_.back().states;
  encoder_.encode_observations(final_states_, rollout_.back().observations);
}

// Accumulates the critic's gradient towards the return from `step`, then discounts that return and
// mixes in the critic's estimate.
void Dreamer::backpropagate_critic(int step) {
  const Batch& observations = rollout_[step].observations;
  const Batch& values = critic_.network.forward(observations, critic_activations_);
  if (step < kHorizon) {
    for (int q = 0; q < critic_output_gradient_.get_packet_count(); ++q)
      critic_output_gradient_.packet_at(0, q) =
          (values.packet_at(0, q) - returns_.packet_at(0, q) / kValueScale) / float{kRolloutCount};
    critic_.accumulate_gradients(observations, critic_output_gradient_, critic_activations_);
  }
  if (step == 0) return;
  const float return_weight = step < kHorizon ? kDiscount * kLambda : 0;
  const float value_weight = (kDiscount - return_weight) * kValueScale;
  for (Batch* batch : {&returns_, &state_gradient_, &observation_gradient_}) {
    for (Float4& value : batch->get_packets()) value *= return_weight;
  }
  for (int q = 0; q < critic_output_gradient_.get_packet_count(); ++q) {
    returns_.packet_at(0, q) += value_weight * values.packet_at(0, q);
    critic_output_gradient_.packet_at(0, q) = splat(value_weight);
  }
  critic_.network.compute_input_gradient(critic_output_gradient_, value_gradient_,
                                         critic_activations_);
  observation_gradient_.add(value_gradient_);
}

// Also propagates the observation gradient to the states. Both use finite differences, so that
// neither the observation encoder nor the reward function needs a backward pass.
void Dreamer::backpropagate_reward(RolloutStep& current) {
  Batch& states = current.states;
  reward_function_(current.observations, rewards_);
  returns_.add(rewards_);
  for (int row = 0; row < states.rows(); ++row) {
    const float epsilon = 1e-3F * encoder_.half_range[row];
    unperturbed_row_.copy_row(0, states, row);
    for (int q = 0; q < states.get_packet_count(); ++q) states.packet_at(row, q) += epsilon;
    encoder_.encode_observations(states, perturbed_observations_);
    reward_function_(perturbed_observations_, perturbed_rewards_);
    states.copy_row(row, unperturbed_row_, 0);
    for (int q = 0; q < states.get_packet_count(); ++q) {
      Float4 return_difference = perturbed_rewards_.packet_at(0, q) - rewards_.packet_at(0, q);
      // A panel's rows are 2 packets apart.
      const Float4* const original = &current.observations.packet_at(0, q);
      const Float4* const perturbed = &perturbed_observations_.packet_at(0, q);
      const Float4* const gradient = &observation_gradient_.packet_at(0, q);
      for (int i = 0, end = 2 * observation_gradient_.rows(); i < end; i += 2)
        return_difference += gradient[i] * (perturbed[i] - original[i]);
      state_gradient_.packet_at(row, q) += return_difference / epsilon;
    }
  }
}

// Backpropagates through the model and the actor, and accumulates the actor's gradient.
void Dreamer::backpropagate_dynamics(DifferentiableDynamics& model, int step) {
  const RolloutStep& current = rollout_[step];
  const int packet_count = state_gradient_.get_packet_count();
  for (int q = 0; q < packet_count; ++q) {
    Float4 sum_of_squares = splat(1e-12F);
    for (int row = 0; row < state_gradient_.rows(); ++row) {
      const Float4 scaled = state_gradient_.packet_at(row, q) * encoder_.half_range[row];
      sum_of_squares += scaled * scaled;
    }
    const Float4 clip_factor = min(splat(1), kMaxGradientNorm / sqrt(sum_of_squares));
    for (int row = 0; row < state_gradient_.rows(); ++row)
      state_gradient_.packet_at(row, q) *= clip_factor;
    returns_.packet_at(0, q) -= kUncertaintyPenalty * current.uncertainty.packet_at(0, q);
  }
  model.backward(step, state_gradient_, -kUncertaintyPenalty, state_action_gradient_);
  const int action_size = current.actions.rows();
  for (int q = 0; q < packet_count; ++q) {
    for (int row = 0; row < action_size; ++row) {
      const Float4 action = current.actions.packet_at(row, q);
      action_gradient_.packet_at(row, q) =
          state_action_gradient_.packet_at(row, q) * (1 - action * action);
    }
  }
  actor_.network.compute_input_gradient(action_gradient_, observation_gradient_,
                                        current.actor_activations);
  for (int q = 0; q < packet_count; ++q) {
    for (int row = 0; row < observation_gradient_.rows(); ++row)
      observation_gradient_.packet_at(row, q) +=
          state_action_gradient_.packet_at(action_size + row, q);
    for (int row = 0; row < action_size; ++row) {
      Float4& gradient = action_gradient_.packet_at(row, q);
      gradient =
          (kPreactivationPenalty * current.actor_activations.back().packet_at(row, q) - gradient) /
          float{kRolloutCount};
    }
  }
  actor_.accumulate_gradients(current.observations, action_gradient_, current.actor_activations);
}

float Dreamer::train_step(DifferentiableDynamics& model, const ReplayBuffer& replay_buffer,
                          float learning_rate_scale) {
  restart_rollouts(replay_buffer);
  generate_rollouts(model);
  returns_.reset(1, kRolloutCount);
  state_gradient_.reset(final_states_.rows(), kRolloutCount);
  observation_gradient_.reset(encoder_.get_observation_dim(), kRolloutCount);
  Float4 reward_sum{};
  for (int step = kHorizon; step > 0; --step) {
    backpropagate_critic(step);
    backpropagate_reward(rollout_[step]);
    for (int q = 0; q < rewards_.get_packet_count(); ++q) reward_sum += rewards_.packet_at(0, q);
    backpropagate_dynamics(model, step - 1);
  }
  backpropagate_critic(0);
  actor_.apply_gradients(learning_rate_scale * 2e-3F);
  critic_.apply_gradients(learning_rate_scale * 3e-3F);
  return sum(reward_sum) / (kRolloutCount * kHorizon);
}

}  // namespace unfog
