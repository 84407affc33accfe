#include "exploration/exploration_agent.h"

namespace unfog {

ExplorationAgent::ExplorationAgent(const ObservationEncoder& encoder, const std::string& method,
                                   std::uint64_t seed, const ExplorationAgentConfig& config)
    : encoder_(encoder),
      config_(config),
      random_(seed, "curious"),
      replay_buffer_(encoder.spec.get_state_dim(), encoder.spec.get_action_dim()),
      intrinsic_reward_(method == "random"
                            ? nullptr
                            : make_intrinsic_reward(method, encoder, Random(seed, "curiosity"))),
      td3_(encoder.get_observation_dim(), encoder.spec.get_action_dim(),
           intrinsic_reward_ ? intrinsic_reward_->adapt_config(config.td3) : config.td3,
           Random(seed, "actor-critic")) {}

Eigen::VectorXf ExplorationAgent::select_action(const Eigen::VectorXf& state) {
  if (!is_trained_) {
    Eigen::VectorXf action(encoder_.spec.get_action_dim());
    for (float& value : action) value = random_.sample_uniform(-1, 1);
    return action;
  }
  encoder_.encode_observations(to_batch(state), observations_);
  return td3_.compute_actions(observations_, config_.action_noise_stddev).get_column(0);
}

void ExplorationAgent::train(int update_count) {
  for (int update = 0; intrinsic_reward_ && update < update_count; ++update) {
    replay_buffer_.gather_batch(replay_buffer_.sample_indices(config_.batch_size, random_),
                                transitions_);
    intrinsic_reward_->train_step(transitions_, td3_, encoded_);
    is_trained_ = true;
  }
}

void ExplorationAgent::serialize(Serializer& serializer) {
  serializer(random_, td3_, is_trained_);
  if (intrinsic_reward_) intrinsic_reward_->serialize(serializer);
}

}  // namespace unfog
