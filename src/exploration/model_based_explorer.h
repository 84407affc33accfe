// Reward-free exploration that collects data and trains a dynamics model. The default method
// follows Plan2Explore (Sekar et al. 2020): it plans, in the learned model, for the episode with
// the largest ensemble disagreement.
//
// Departures: it plans with MPC in place of training an actor in the model, and its bonus is the
// members' standard deviation, not their variance.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/preference_task.h"
#include "exploration/exploration_agent.h"
#include "models/ensemble.h"
#include "planning/rollout.h"

namespace unfog {

class ModelBasedExplorer {
 public:
  // `method` is one of `get_explorer_method_names()`.
  ModelBasedExplorer(const PreferenceTask& task, std::unique_ptr<Ensemble> model,
                     std::string method, std::uint64_t seed);

  // Until `has_enough_data`, run a real episode with `make_policy()` and pass it to
  // `learn_from_episode`. Then call `finalize_training` until `is_done`.
  [[nodiscard]] bool has_enough_data() const;
  [[nodiscard]] bool is_done() const { return get_progress() == 1; }
  [[nodiscard]] float get_progress() const;
  Policy make_policy();
  void learn_from_episode(const Trajectory& episode);
  void finalize_training();

  Ensemble& get_model() { return *model_; }
  [[nodiscard]] const Ensemble& get_model() const { return *model_; }
  [[nodiscard]] const std::vector<Trajectory>& get_episodes() const { return episodes_; }

  // The model's error on each episode, before training on it.
  [[nodiscard]] const std::vector<float>& get_prediction_errors() const {
    return prediction_errors_;
  }

  // The model's uncertainty on a `resolution` × `resolution` grid over the first two state
  // variables, in row-major order. `bounds` holds their two minima, then their two maxima.
  std::vector<float> compute_uncertainty_grid(const std::array<float, 4>& bounds, int resolution);

 private:
  void train_agent();

  const PreferenceTask& task_;
  std::string method_;
  std::uint64_t seed_;
  Random random_;
  std::unique_ptr<Ensemble> model_;
  RolloutEngine rollout_engine_;
  std::vector<Trajectory> episodes_;
  std::vector<float> prediction_errors_;
  int final_round_count_ = 0;
  ObservationEncoder encoder_;
  std::optional<ExplorationAgent> agent_;
};

// "disagreement", "random", and each intrinsic reward. The Disagreement reward is listed as
// "disagreement-actor".
std::vector<std::string> get_explorer_method_names();

// The default dynamics model for exploration.
std::unique_ptr<Ensemble> make_exploration_ensemble(const PreferenceTask& task, std::uint64_t seed);

}  // namespace unfog
