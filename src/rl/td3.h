// TD3 (Fujimoto, van Hoof and Meger 2018). The actor and critic updates are public, so that
// exploration methods can combine them differently.
//
// Departures: an L2 penalty on the actor's pre-tanh outputs prevents saturation, and the config may
// bound the TD targets.
#pragma once

#include <vector>

#include "core/observation_encoder.h"
#include "nn/adam.h"
#include "nn/mlp.h"
#include "rl/replay_buffer.h"

namespace unfog {

struct Td3Config {
  int critic_count = 2;
  int hidden_size = 64;  // Of both hidden layers.
  float discount = 0.99F;
  float learning_rate = 1e-3F;
  float target_update_rate = 0.005F;    // Polyak coefficient τ, applied every 2 critic updates.
  float preactivation_penalty = 1e-3F;  // L2 coefficient on the actor's pre-tanh outputs.
  float min_target = -1e30F, max_target = 1e30F;
};

// A minibatch as network inputs, with a column for each transition. `not_done` is as in
// `TransitionBatch`.
struct EncodedTransitionBatch {
  Batch observations, actions, next_observations, rewards, not_done;

  // Fills every field except `rewards`, which is only resized.
  void encode_transitions(const ObservationEncoder& encoder, const TransitionBatch& transitions);
};

// Stacks `actions` above `observations`: the input of a critic or a forward model.
void concatenate_state_action(const Batch& actions, const Batch& observations,
                              Batch& state_actions);

class Td3 {
 public:
  Td3(int observation_size, int action_size, const Td3Config& config, Random random);

  // One TD3 update: both critics, and on every second call the actor.
  void train_step(const EncodedTransitionBatch& encoded);

  // Actions in [-1, 1], with clipped Gaussian noise. The results of these methods are valid until
  // the next call.
  const Batch& compute_actions(const Batch& observations, float noise_stddev = 0) {
    return compute_actions(actor_.online, observations, noise_stddev);
  }
  const Batch& compute_target_actions(const Batch& observations) {
    return compute_actions(actor_.target, observations, kTargetPolicyNoise);
  }
  const Batch& compute_target_values(int critic_index, const Batch& state_actions) {
    return critics_[critic_index].target.forward(state_actions);
  }

  // reward + discount × not_done × value, clamped to [`min_target`, `max_target`].
  [[nodiscard]] Float4 compute_td_target(Float4 reward, Float4 not_done, Float4 value) const {
    return clamp(reward + config_.discount * not_done * value, config_.min_target,
                 config_.max_target);
  }

  // One gradient step on a critic's squared error, with optional per-sample `weights`.
  void update_critic(int critic_index, const Batch& state_actions, const Batch& targets,
                     const Batch* weights = nullptr);

  // One policy gradient step through critic `critic_index`, then a soft update of all target
  // networks.
  void update_actor(int critic_index, const Batch& observations);

  void serialize(Serializer& serializer) {
    serializer(random_, actor_, should_update_actor_);
    for (TrainableNetwork& critic : critics_) serializer(critic);
  }

 private:
  static constexpr float kTargetPolicyNoise = 0.2F;

  struct TrainableNetwork {
    explicit TrainableNetwork(const Mlp& network) : online(network), target(network) {}
    void serialize(Serializer& serializer) { serializer(online, target, optimizer); }

    Mlp online, target;
    Adam optimizer;
  };

  const Batch& compute_actions(Mlp& actor, const Batch& observations, float noise_stddev);

  Td3Config config_;
  Random random_;
  TrainableNetwork actor_;
  std::vector<TrainableNetwork> critics_;
  bool should_update_actor_ = false;
  const Batch* preactivation_ = nullptr;  // The actor's last outputs, before tanh.
  Batch actions_, state_actions_, targets_, value_gradient_, action_gradient_;
};

}  // namespace unfog
