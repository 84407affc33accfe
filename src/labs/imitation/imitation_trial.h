// The Imitation lab's environment, training data and trial.
#pragma once

#include <string>
#include <vector>

#include "evaluation/grid_world.h"
#include "labs/common/lecture_labs.h"
#include "preferences/imitation.h"

namespace unfog {

// A deterministic gridworld with a reward of -3 per step in mud and +1 per step at the goal.
class ImitationGridWorld {
 public:
  static constexpr int kHorizon = 20;

  // `variant` is "nothing" (the training environment), "start" or "walls".
  explicit ImitationGridWorld(const std::string& variant);

  [[nodiscard]] const GridWorld& get_grid_world() const { return grid_world_; }
  [[nodiscard]] const Eigen::MatrixXd& get_features() const { return features_; }
  [[nodiscard]] const Eigen::VectorXd& get_reward() const { return reward_; }
  [[nodiscard]] double compute_return(const TabularTrajectory& trajectory) const {
    return reward_.dot(count_visits(trajectory, static_cast<int>(reward_.size())));
  }

  // `action_letters` encodes actions as N, E, S and W. The last action repeats until `kHorizon`.
  [[nodiscard]] TabularTrajectory roll_out(const std::string& action_letters) const;
  [[nodiscard]] TabularTrajectory roll_out(const Logits& policy, Random& random) const;
  [[nodiscard]] Scene build_scene(const std::vector<TabularTrajectory>& trajectories,
                                  const std::string& color) const;

 private:
  GridWorld grid_world_;
  Eigen::MatrixXd features_;  // Rows: mud, goal.
  Eigen::VectorXd reward_;
};

struct ImitationConfig {
  // Throws InputError.
  explicit ImitationConfig(const Settings& settings);

  std::uint64_t seed;
  std::string displayed_variant, user_mode;
  int demonstration_count, comparison_count;  // Of the simulated teacher.
  // The settings `shown`, `walking` and `preferred`, which commands append to.
  std::string demonstrations_text, partial_actions, preferences_text;
  std::vector<TabularTrajectory> user_demonstrations;
  std::vector<TrajectoryPreference> user_preferences;
};

std::string encode_actions(const TabularTrajectory& trajectory);

// Returns the user's demonstrations if there are any, otherwise a simulated expert's.
std::vector<TabularTrajectory> collect_demonstrations(const ImitationConfig& config,
                                                      const ImitationGridWorld& environment,
                                                      Random random);

// Samples two trajectories from `cloned_policy` at a higher softmax temperature.
TrajectoryPreference sample_comparison_pair(const ImitationGridWorld& environment,
                                            const Logits& cloned_policy, Random random);

TrialFactory make_imitation_trial_factory(const ImitationConfig& config);

}  // namespace unfog
