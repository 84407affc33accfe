// Dreamer's actor-critic (Hafner et al. 2020): the actor follows the gradient of a λ-return
// backpropagated through short model rollouts, and a critic regresses on that return.
//
// Departures: the model predicts states, not latents, and the reward is given as a function. Most
// rollouts continue from the previous final state, as in SHAC (Xu et al. 2022), so the policy can
// learn a gait that is absent from the data. Part of the noise is constant over a rollout, so that
// the policy cannot exploit a small systematic model error. The model's uncertainty is subtracted
// from the reward, as in MOPO (Yu et al. 2020). Each action maximizes the return from its own step,
// that gradient is clipped, the action noise is fixed, and the optimizer is SOAP.
//
// The environment's states must be bounded, as a body's are without its root position. Otherwise
// the critic bootstraps from its own extrapolation beyond the rollouts' final states.
#pragma once

#include <functional>
#include <vector>

#include "core/differentiable_dynamics.h"
#include "core/observation_encoder.h"
#include "nn/mlp.h"
#include "nn/soap.h"
#include "rl/replay_buffer.h"

namespace unfog {

// Writes the reward, in [0, 1], for reaching each column of `observations`.
using StateRewardFunction = std::function<void(const Batch& observations, Batch& rewards)>;

class Dreamer {
 public:
  Dreamer(const ObservationEncoder& encoder, StateRewardFunction reward_function, Random random);

  // Generates one batch of rollouts, some restarted from `replay_buffer`, and updates both networks
  // with learning rates multiplied by `learning_rate_scale`. Returns the rollouts' mean reward.
  float train_step(DifferentiableDynamics& model, const ReplayBuffer& replay_buffer,
                   float learning_rate_scale);

  // An action is the tanh of this network's output.
  [[nodiscard]] const Mlp& get_actor() const { return actor_.network; }

  void serialize(Serializer& serializer) {
    serializer(random_, actor_, critic_, final_states_, model_bias_, action_bias_);
  }

 private:
  struct TrainableNetwork {
    Mlp network;
    Soap optimizer;
    std::vector<Batch> accumulated_gradients;  // Summed over a rollout's steps.

    void accumulate_gradients(const Batch& inputs, const Batch& gradient,
                              const Mlp::Activations& activations);
    void apply_gradients(float learning_rate);
    void serialize(Serializer& serializer) { serializer(network, optimizer); }
  };
  struct RolloutStep {
    Batch states, observations, actions, uncertainty;
    Mlp::Activations actor_activations;
  };

  void restart_rollouts(const ReplayBuffer& replay_buffer);
  void generate_rollouts(DifferentiableDynamics& model);
  void clamp_states(Batch& states) const;

  // Together these propagate the return and its gradient back by one step.
  void backpropagate_critic(int step);
  void backpropagate_reward(RolloutStep& current);
  void backpropagate_dynamics(DifferentiableDynamics& model, int step);

  const ObservationEncoder& encoder_;
  StateRewardFunction reward_function_;
  Random random_;
  TrainableNetwork actor_, critic_;
  Batch final_states_;              // Of the previous rollouts.
  Batch model_bias_, action_bias_;  // Noise that is constant over a rollout.
  std::vector<RolloutStep> rollout_;
  Batch returns_, state_gradient_,
      observation_gradient_;  // The λ-return and its gradients.
  Mlp::Activations critic_activations_;
  Batch noise_, state_actions_, state_action_gradient_, action_gradient_, value_gradient_,
      critic_output_gradient_, rewards_;
  Batch unperturbed_row_, perturbed_observations_, perturbed_rewards_;
};

}  // namespace unfog
