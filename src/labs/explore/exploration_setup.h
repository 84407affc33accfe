// The environment and the task that Explore's settings describe.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "labs/explore/exploration_trial.h"

namespace unfog {

inline constexpr std::array<TileType, 12> kRewardTiles{{{'+', "Reward"},
                                                        {'-', "Cost"},
                                                        {'.', "Nothing"},
                                                        {'1', "0.1"},
                                                        {'2', "0.2"},
                                                        {'3', "0.3"},
                                                        {'4', "0.4"},
                                                        {'5', "0.5"},
                                                        {'6', "0.6"},
                                                        {'7', "0.7"},
                                                        {'8', "0.8"},
                                                        {'9', "0.9"}}};

struct ExploreConfig {
  explicit ExploreConfig(const Settings& settings);

  std::string world, map, method;
  std::vector<std::string> baselines;
  std::uint64_t seed;
  int episode_budget, horizon, maze_size, test_goal_count;
  double slip;

  // The task, which may change during a run.
  std::vector<double> goal;
  std::string reward;
};

class ExplorationSetup {
 public:
  // Throws InputError.
  explicit ExplorationSetup(const ExploreConfig& config);

  [[nodiscard]] bool is_tabular() const { return grid_.has_value(); }
  [[nodiscard]] bool has_walls() const {
    return is_tabular() || !environment_->get_info().control_task;
  }
  [[nodiscard]] const Maze& get_maze() const { return maze_; }
  [[nodiscard]] Scene render_map() const {
    return grid_ ? render_maze(maze_.get_tile_map()) : environment_->render_overview({});
  }
  [[nodiscard]] int get_horizon() const { return horizon_; }

  // The selected method, followed by its baselines.
  [[nodiscard]] std::vector<std::string> get_methods(const ExploreConfig& config) const;
  [[nodiscard]] std::unique_ptr<ExplorationTrial> make_trial(const std::string& method,
                                                             const ExploreConfig& config) const;

  [[nodiscard]] TileMap parse_reward_map(const ExploreConfig& config) const;
  [[nodiscard]] std::optional<int> parse_goal_cell(const ExploreConfig& config) const;

  // The reward of each cell. Without `goal` and `reward` settings it is 1 in the maze's farthest
  // cell, or empty if the environment has its own task reward.
  [[nodiscard]] Eigen::VectorXd make_reward(const ExploreConfig& config) const;

 private:
  std::unique_ptr<Environment> environment_;  // null if tabular
  Maze maze_;
  std::optional<GridWorld> grid_;
  int horizon_;
};

std::vector<std::string> get_explore_environment_names();
std::vector<std::string> get_trial_method_names();
std::string get_method_title(const std::string& method);

}  // namespace unfog
