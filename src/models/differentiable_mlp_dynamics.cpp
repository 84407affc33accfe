#include "models/differentiable_mlp_dynamics.h"

#include <cmath>
#include <utility>

namespace unfog {
namespace {

constexpr float kMinNoiseScale = 0.02F;

// Maps a network output to about (0, 2), in units of the variable's entry of `scales_`.
Float4 compute_noise_scale(Float4 output) {
  return kMinNoiseScale + 2 / (1 + exp(1 - max(output, splat(-20))));
}
Float4 compute_noise_scale_derivative(Float4 noise_scale) {
  return (noise_scale - kMinNoiseScale) * (1 - (noise_scale - kMinNoiseScale) / 2);
}

}  // namespace

DifferentiableMlpDynamics::DifferentiableMlpDynamics(const ObservationEncoder& encoder,
                                                     KinematicsConfig kinematics, int hidden_size,
                                                     Random random)
    : spec_(encoder.spec),
      kinematics_(std::move(kinematics)),
      state_size_(spec_.get_state_dim()),
      network_({spec_.get_action_dim() + encoder.get_observation_dim(), hidden_size, hidden_size,
                hidden_size, 2 * state_size_},
               random) {}

Float4 DifferentiableMlpDynamics::integrate_velocity(int row, int q, const Batch& states,
                                                     const Batch& next_states) const {
  const int velocity_index = kinematics_.velocity_indices[row];
  return velocity_index < 0
             ? Float4{}
             : kinematics_.dt / 2 *
                   (states.packet_at(velocity_index, q) + next_states.packet_at(velocity_index, q));
}

void DifferentiableMlpDynamics::compute_targets(const Batch& states, const Batch& next_states) {
  targets_.reshape(state_size_, states.columns());
  for (int row = 0; row < state_size_; ++row) {
    Float4 sum_of_squares{};
    for (int q = 0; q < states.get_packet_count(); ++q) {
      const Float4 target =
          spec_.compute_difference(row, states.packet_at(row, q), next_states.packet_at(row, q)) -
          integrate_velocity(row, q, states, next_states);
      targets_.packet_at(row, q) = target;
      sum_of_squares += target * target;
    }
    if (std::ssize(scales_) == row)
      scales_.push_back(1e-6F +
                        std::sqrt(sum(sum_of_squares) / static_cast<float>(states.columns())));
  }
}

// With z = residual / noise_scale, the loss is √(1 + z²) + log(noise_scale).
float DifferentiableMlpDynamics::train_step(const Batch& states, const Batch& state_actions,
                                            const Batch& next_states, float learning_rate) {
  compute_targets(states, next_states);
  const Batch& outputs = network_.forward(state_actions);
  output_gradient_.reshape(2 * state_size_, states.columns());
  const float normalizer = 1 / static_cast<float>(state_size_ * states.columns());
  Float4 sum_of_squares{};
  for (int row = 0; row < state_size_; ++row) {
    for (int q = 0; q < states.get_packet_count(); ++q) {
      const Float4 residual = outputs.packet_at(row, q) - targets_.packet_at(row, q) / scales_[row];
      const Float4 noise_scale = compute_noise_scale(outputs.packet_at(state_size_ + row, q));
      const Float4 z = residual / noise_scale;
      const Float4 loss_derivative = z / sqrt(1 + z * z);
      const Float4 weight = normalizer * kinematics_.loss_weights[row] / noise_scale;
      output_gradient_.packet_at(row, q) = weight * loss_derivative;
      output_gradient_.packet_at(state_size_ + row, q) =
          weight * (1 - z * loss_derivative) * compute_noise_scale_derivative(noise_scale);
      sum_of_squares += residual * residual;
    }
  }
  network_.backward(state_actions, output_gradient_);
  optimizer_.step(network_.get_weights(), network_.get_gradients(), learning_rate);
  return normalizer * sum(sum_of_squares);
}

void DifferentiableMlpDynamics::predict_step(int step_index, const Batch& states,
                                             const Batch& state_actions, const Batch& noise,
                                             Batch& next_states, Batch& uncertainty) {
  if (step_index >= std::ssize(activations_)) activations_.resize(step_index + 1);
  const Batch& outputs = network_.forward(state_actions, activations_[step_index]);
  next_states.reshape(state_size_, states.columns());
  uncertainty.reset(1, states.columns());
  for (int q = 0; q < states.get_packet_count(); ++q) {
    for (int row = state_size_; row-- > 0;) {  // Velocities first: positions depend on them.
      const Float4 noise_scale = compute_noise_scale(outputs.packet_at(state_size_ + row, q));
      next_states.packet_at(row, q) =
          states.packet_at(row, q) + integrate_velocity(row, q, states, next_states) +
          scales_[row] * (outputs.packet_at(row, q) + noise_scale * noise.packet_at(row, q));
      uncertainty.packet_at(0, q) += noise_scale / static_cast<float>(state_size_);
    }
  }
}

void DifferentiableMlpDynamics::backward(int step_index, Batch& state_gradient,
                                         float uncertainty_gradient, Batch& state_action_gradient) {
  const Batch& outputs = activations_[step_index].back();
  output_gradient_.reshape(2 * state_size_, state_gradient.columns());
  for (int q = 0; q < state_gradient.get_packet_count(); ++q) {
    const auto backpropagate_to_velocities = [&] {
      for (int row = 0; row < state_size_; ++row) {
        if (kinematics_.velocity_indices[row] >= 0)
          state_gradient.packet_at(kinematics_.velocity_indices[row], q) +=
              kinematics_.dt / 2 * state_gradient.packet_at(row, q);
      }
    };
    backpropagate_to_velocities();  // To the next velocities, which depend on the network.
    for (int row = 0; row < state_size_; ++row) {
      output_gradient_.packet_at(row, q) = scales_[row] * state_gradient.packet_at(row, q);
      output_gradient_.packet_at(state_size_ + row, q) =
          uncertainty_gradient / static_cast<float>(state_size_) *
          compute_noise_scale_derivative(
              compute_noise_scale(outputs.packet_at(state_size_ + row, q)));
    }
    backpropagate_to_velocities();  // To the current velocities.
  }
  network_.compute_input_gradient(output_gradient_, state_action_gradient,
                                  activations_[step_index]);
}

}  // namespace unfog
