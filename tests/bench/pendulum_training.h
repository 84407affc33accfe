// Online TD3 training on Pendulum, with the baseline's configuration: 64-64 networks, a batch size
// of 100, and one update for each environment step.
#pragma once

#include "envs/environment.h"
#include "rl/td3.h"

namespace unfog {

class PendulumTrainer {
 public:
  explicit PendulumTrainer(std::uint64_t seed)
      : random_(seed),
        td3_(3, 1, {.discount = 0.98F, .learning_rate = 2e-3F, .target_update_rate = 0.02F},
             Random(seed, "learner")) {}

  void step() {
    constexpr int kWarmupSteps = 100;
    if (replay_buffer_.get_size() % environment_->get_control_task().max_episode_steps == 0)
      state_ = environment_->reset(random_);
    const bool is_warmed_up = replay_buffer_.get_size() >= kWarmupSteps;
    const float action = is_warmed_up ? select_action(state_, 0.2F) : random_.sample_uniform(-1, 1);
    const Eigen::VectorXd next_state =
        environment_->step(state_, Eigen::VectorXd::Constant(1, action), random_).state;
    replay_buffer_.add_transition(state_.cast<float>(), Eigen::VectorXf::Constant(1, action),
                                  next_state.cast<float>(), false);
    state_ = next_state;
    if (!is_warmed_up) return;
    replay_buffer_.gather_batch(replay_buffer_.sample_indices(100, random_), transitions_);
    encoded_.encode_transitions(encoder_, transitions_);
    environment_->get_control_task().compute_rewards(transitions_.states, transitions_.actions,
                                                     transitions_.next_states, rewards_and_dones_);
    for (int q = 0; q < rewards_and_dones_.get_packet_count(); ++q)
      encoded_.rewards.packet_at(0, q) = rewards_and_dones_.packet_at(0, q) / 10;
    td3_.train_step(encoded_);
  }

  double compute_mean_return(int episode_count) {
    Random random(0, "test");
    double total = 0;
    for (int episode = 0; episode < episode_count; ++episode) {
      StepResult result{environment_->reset(random)};
      for (int step = 0; step < environment_->get_control_task().max_episode_steps; ++step) {
        const float action = select_action(result.state, 0);
        result = environment_->step(result.state, Eigen::VectorXd::Constant(1, action), random);
        total += result.reward;
      }
    }
    return total / episode_count;
  }

 private:
  float select_action(const Eigen::VectorXd& state, float noise_stddev) {
    encoder_.encode_observations(to_batch(state.cast<float>()), observations_);
    return td3_.compute_actions(observations_, noise_stddev)(0, 0);
  }

  std::unique_ptr<Environment> environment_ = make_environment(Suite::kControl, "pendulum");
  ObservationEncoder encoder_{
      environment_->get_control_task(), Eigen::Vector2f::Zero(), Eigen::Vector2f(1, 8), {}};
  Random random_;
  ReplayBuffer replay_buffer_{2, 1};
  Td3 td3_;
  Eigen::VectorXd state_;
  TransitionBatch transitions_;
  EncodedTransitionBatch encoded_;
  Batch observations_, rewards_and_dones_{2, 100};
};

}  // namespace unfog
