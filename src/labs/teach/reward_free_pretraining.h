// The reward-free phase: learns a dynamics model and builds a library of trajectories in it. It
// depends on neither the reward nor the map, so any number of experiments can share it.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "envs/environment.h"
#include "exploration/model_based_explorer.h"
#include "labs/teach/teach_config.h"
#include "models/factored_dynamics.h"
#include "planning/extremal_trajectory_search.h"

namespace unfog {

// Runs one real episode for each column of `controls`.
std::vector<Trajectory> run_open_loop_episodes(const Environment& environment,
                                               const Eigen::MatrixXf& controls);

class RewardFreePretraining {
 public:
  explicit RewardFreePretraining(const TeachConfig& config);

  // Whether `config` would produce the same result.
  [[nodiscard]] bool is_reusable_for(const TeachConfig& config) const;

  [[nodiscard]] bool is_ready() const { return library_.controls.size() > 0; }
  [[nodiscard]] float get_progress() const;
  void step(bool interactive);

  [[nodiscard]] DynamicsModel& get_dynamics() const;
  [[nodiscard]] const TrajectoryLibrary& get_library() const { return library_; }

  // Null if the dynamics model is the simulator.
  [[nodiscard]] const ModelBasedExplorer* get_explorer() const { return explorer_.get(); }
  [[nodiscard]] std::span<const Trajectory> get_episodes() const { return episodes_; }
  [[nodiscard]] int get_real_step_count() const;
  [[nodiscard]] const ScalarField& get_fog() const { return fog_; }

  // For an expensive task the library holds extremal trajectories. These are some, for display.
  [[nodiscard]] std::span<const Trajectory> get_preview_episodes() const {
    return preview_episodes_;
  }

  // The data for representation learning: the real episodes, or 64 from the simulator.
  [[nodiscard]] std::vector<Trajectory> get_pretraining_episodes() const;

 private:
  void run_generation(bool interactive);
  void run_episode();

  TeachConfig config_;
  std::unique_ptr<Environment> environment_;
  std::unique_ptr<PreferenceTask> agent_task_;  // what the explorer sees of a task with actors
  std::unique_ptr<ModelBasedExplorer> explorer_;
  std::unique_ptr<FactoredDynamics> factored_dynamics_;
  std::vector<Trajectory> episodes_;
  int actor_round_count_ = 0;  // completed rounds of training the actors' model
  std::optional<ExtremalTrajectorySearch> extremal_search_;
  std::vector<Trajectory> preview_episodes_;
  TrajectoryLibrary library_;
  ScalarField fog_;
};

}  // namespace unfog
