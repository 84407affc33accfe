// Evaluates a dynamics model by planning with it for `episode_count` episodes. The initial states
// are the same for every model and seed, and the transitions are not used for training.
#pragma once

#include <memory>
#include <vector>

#include "envs/episode.h"
#include "planning/pets.h"

namespace unfog {

class PlannerEvaluation {
 public:
  PlannerEvaluation(std::shared_ptr<const Environment> environment,
                    std::unique_ptr<DynamicsModel> model, int episode_count, std::uint64_t seed);

  void step();  // executes up to 5 actions
  [[nodiscard]] bool is_done() const {
    return std::ssize(episodes_) == episode_count_ && episodes_.back().is_done();
  }
  [[nodiscard]] const std::vector<Episode>& get_episodes() const { return episodes_; }
  [[nodiscard]] double get_mean_return() const;

 private:
  void start_episode();

  std::shared_ptr<const Environment> environment_;
  std::unique_ptr<DynamicsModel> model_;
  int episode_count_;
  std::uint64_t seed_;
  Random environment_random_{0};
  std::vector<Episode> episodes_;
  Pets planner_;
};

}  // namespace unfog
