#include "labs/walker/data_collector.h"

#include <algorithm>

namespace unfog {
namespace {

constexpr int kWarmupFrames = 4000;
constexpr int kFramesPerUpdate = 3;

// A higher discount and less action noise than in Explore; with those defaults the walker never
// stands up.
constexpr ExplorationAgentConfig kExplorationConfig{.td3 = {.discount = 0.98F,
                                                            .learning_rate = 1e-3F,
                                                            .target_update_rate = 0.02F,
                                                            .preactivation_penalty = 0.005F,
                                                            .min_target = 0},
                                                    .batch_size = 128,
                                                    .action_noise_stddev = 0.2F};

}  // namespace

DataCollector::DataCollector(const Environment& environment, const std::string& method,
                             int frame_budget, std::uint64_t seed)
    : environment_(environment),
      frame_budget_(frame_budget),
      random_(seed, "explore"),
      agent_(environment.get_encoder(), method, seed, kExplorationConfig) {}

void DataCollector::step() {
  constexpr int kStepsPerCall = 60;
  get_replay_buffer().reserve(frame_budget_);
  Eigen::VectorXf observation;
  for (const int end = std::min(frame_budget_, frame_count_ + kStepsPerCall); frame_count_ < end;) {
    const int frame = frame_count_++ % walker::kEpisodeLength;
    if (frame == 0) state_ = environment_.reset(random_);
    record_frame(frame);
    if (frame == 0 || observation.size() == 0) observation = environment_.observe(state_);
    const Eigen::VectorXf action = agent_.select_action(observation);
    state_ = environment_.step(state_, action.cast<double>(), random_).state;
    const Eigen::VectorXf next_observation = environment_.observe(state_);
    get_replay_buffer().add_transition(observation, action, next_observation, false);
    observation = next_observation;
  }
  if (frame_count_ > kWarmupFrames) agent_.train(kStepsPerCall / kFramesPerUpdate);
}

void DataCollector::record_frame(int frame) {
  constexpr int kRecordingInterval = 25;  // episodes; displaying every one would be too fast
  constexpr int kWindow = 10 * walker::kEpisodeLength;
  current_recording_.record(frame, state_);
  const int episode = frame_count_ / walker::kEpisodeLength;
  if (frame == StateRecording::kFrameCount && episode % kRecordingInterval == 0) {
    recording_ = current_recording_;
    recorded_episode_ = episode + 1;
  }
  upright_count_ += static_cast<int>(state_[1] > 1 && std::cos(state_[2]) > 0.7);
  if (frame_count_ % kWindow > 0) return;
  upright_curve_.add(frame_count_, 100.0 * upright_count_ / kWindow);
  upright_count_ = 0;
}

}  // namespace unfog
