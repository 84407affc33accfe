// One method's run: reward-free exploration, then solving any task from the collected data.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "envs/environment.h"
#include "evaluation/grid_world.h"
#include "labs/common/curves.h"
#include "labs/common/lab.h"
#include "math/hash.h"

namespace unfog {

// The data from which a trial is displayed.
struct TrialSnapshot {
  std::vector<Point> path;  // the last exploration episode, or the task episode
  std::string summary;      // of the task episode; empty if there is none
  ScalarField fog;
  std::vector<Scene> body_scenes;  // empty, or the same episode rendered as a body
};

class ExplorationTrial {
 public:
  virtual ~ExplorationTrial() = default;

  // Phase 1. Each call to `explore` does a bounded amount of work.
  virtual void explore() = 0;
  [[nodiscard]] virtual int get_episode_count() const = 0;
  [[nodiscard]] virtual double get_coverage() const = 0;

  // Phase 2, without further interaction. `reward` is indexed by cell; if it is empty, the
  // environment's own task is used. `solve` does a bounded amount of work, and returns the fraction
  // completed.
  virtual void set_task(const Eigen::VectorXd& reward) = 0;
  virtual float solve() = 0;

  // Like `solve`, for the evaluation over many goals.
  virtual float evaluate_goals() = 0;

  // A metric to plot beside coverage, or a negative value if there is none.
  [[nodiscard]] virtual double get_secondary_metric() const = 0;

  [[nodiscard]] virtual TrialSnapshot get_snapshot() const = 0;
  virtual void add_metrics(Json& metrics) const = 0;
  [[nodiscard]] virtual std::vector<DatasetArray> export_data() const = 0;
};

std::unique_ptr<ExplorationTrial> make_tabular_trial(const GridWorld& environment,
                                                     const std::string& method, std::uint64_t seed);

// `maze` is the map of `environment`. `evaluate_goals` uses `goal_count` random cells of it.
std::unique_ptr<ExplorationTrial> make_continuous_trial(const Environment& environment,
                                                        const Maze& maze, const std::string& method,
                                                        int horizon, int goal_count,
                                                        std::uint64_t seed);

// Fog proportional to 1 / √(1 + visits), with each cell of `tile_map` split `subdivisions` times
// per axis. A wall takes the highest visit count among its neighbors.
ScalarField compute_fog(const TileMap& tile_map, int subdivisions,
                        const std::vector<float>& visits);

}  // namespace unfog
