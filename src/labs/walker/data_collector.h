// Reward-free data collection on the walker, by an agent with an intrinsic reward.
#pragma once

#include "exploration/exploration_agent.h"
#include "labs/common/curves.h"
#include "labs/walker/policy_evaluation.h"

namespace unfog {

class DataCollector {
 public:
  DataCollector(const Environment& environment, const std::string& method, int frame_budget,
                std::uint64_t seed);

  [[nodiscard]] int get_frame_budget() const { return frame_budget_; }
  [[nodiscard]] int get_frame_count() const { return frame_count_; }
  [[nodiscard]] bool is_done() const { return frame_count_ == frame_budget_; }
  void step();

  ReplayBuffer& get_replay_buffer() { return agent_.get_replay_buffer(); }
  [[nodiscard]] const ReplayBuffer& get_replay_buffer() const { return agent_.get_replay_buffer(); }

  // For display: a recent episode, its one-based number, and the percentage of upright frames over
  // time.
  [[nodiscard]] const StateRecording& get_recording() const { return recording_; }
  [[nodiscard]] int get_recorded_episode() const { return recorded_episode_; }
  [[nodiscard]] const Curve& get_upright_curve() const { return upright_curve_; }

  // Serializes everything except the replay buffer.
  void serialize(Serializer& serializer) {
    serializer(random_, agent_, frame_count_, state_, current_recording_, recording_,
               recorded_episode_, upright_count_, upright_curve_);
  }

 private:
  void record_frame(int frame);

  const Environment& environment_;
  int frame_budget_;
  Random random_;
  ExplorationAgent agent_;
  int frame_count_ = 0;
  Eigen::VectorXd state_;
  StateRecording current_recording_, recording_;
  int recorded_episode_ = 0, upright_count_ = 0;
  Curve upright_curve_;
};

}  // namespace unfog
