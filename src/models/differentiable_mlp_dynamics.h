// Differentiable dynamics of an articulated body: one MLP predicts a delta and a noise scale for
// each state variable.
//
// A position with a velocity is integrated by the trapezoidal rule, and the network predicts only
// the residual. The loss is the negative log-likelihood of a density with Laplace tails and a
// smooth peak, so that contacts, which a small network cannot predict, do not dominate the fit.
#pragma once

#include <vector>

#include "core/differentiable_dynamics.h"
#include "core/observation_encoder.h"
#include "nn/mlp.h"
#include "nn/soap.h"

namespace unfog {

// Both vectors have an entry for each state variable.
struct KinematicsConfig {
  std::vector<int> velocity_indices;  // Its velocity's index, which must be larger, or -1.
  std::vector<float> loss_weights;    // Its weight in the loss.
  float dt = 0;                       // The time step, in seconds.
};

class DifferentiableMlpDynamics final : public DifferentiableDynamics {
 public:
  DifferentiableMlpDynamics(const ObservationEncoder& encoder, KinematicsConfig kinematics,
                            int hidden_size, Random random);

  // One optimizer step on a batch of real transitions, whose size must be a multiple of 8. Returns
  // the squared error before the step, relative to the targets' mean square. The first batch fixes
  // `scales_`.
  float train_step(const Batch& states, const Batch& state_actions, const Batch& next_states,
                   float learning_rate);

  void predict_step(int step_index, const Batch& states, const Batch& state_actions,
                    const Batch& noise, Batch& next_states, Batch& uncertainty) override;
  void backward(int step_index, Batch& state_gradient, float uncertainty_gradient,
                Batch& state_action_gradient) override;

  void serialize(Serializer& serializer) { serializer(network_, optimizer_, scales_); }

 private:
  // The displacement of variable `row` due to its velocity.
  [[nodiscard]] Float4 integrate_velocity(int row, int q, const Batch& states,
                                          const Batch& next_states) const;
  void compute_targets(const Batch& states, const Batch& next_states);

  const EnvironmentSpec& spec_;
  KinematicsConfig kinematics_;
  int state_size_;
  Mlp network_;
  Soap optimizer_;
  std::vector<float> scales_;
  std::vector<Mlp::Activations> activations_;
  Batch targets_, output_gradient_;
};

}  // namespace unfog
