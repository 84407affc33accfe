#include "labs/explore/exploration_setup.h"

#include <algorithm>

#include "core/string_utils.h"

namespace unfog {
namespace {

constexpr int kMaxHorizon = 5000;

struct ExplorationMethod {
  const char* name;
  const char* title;
  bool tabular, continuous;  // the kinds of environment that it supports
};

// For each kind of environment, the first method is the default and the next ones are its default
// baselines.
constexpr std::array<ExplorationMethod, 9> kMethods{{{"ucrl-rfe", "UCRL-RFE", true, false},
                                                     {"hf-ucrl-rfe", "HF-UCRL-RFE++", true, false},
                                                     {"counts", "Count shortcut", true, false},
                                                     {"rnd", "RND", false, true},
                                                     {"disagreement", "Disagreement", false, true},
                                                     {"icm", "ICM", false, true},
                                                     {"plan2explore", "Plan2Explore", false, true},
                                                     {"gfa-rfe", "GFA-RFE", false, true},
                                                     {"random", "Random", true, true}}};

constexpr std::array<std::string_view, 3> kTabularEnvironments{"four-rooms", "maze",
                                                               "rotated-rooms"};

// Returns null for a tabular environment.
std::unique_ptr<Environment> make_continuous_environment(const ExploreConfig& config) {
  if (std::ranges::contains(kTabularEnvironments, config.world)) return nullptr;
  return make_environment(Suite::kExploration, config.world, {.map = config.map});
}

Maze make_tabular_maze(const ExploreConfig& config) {
  if (config.world != "maze" || !config.map.empty()) return parse_maze(config.map);
  return Maze(generate_maze(config.maze_size, Random(config.seed, "maze")));
}

}  // namespace

ExploreConfig::ExploreConfig(const Settings& settings)
    : world(settings.get_string("world")),
      map(settings.get_string("map")),
      method(settings.get_string("method")),
      baselines(split_string(settings.get_string("rivals"), "[\",]")),
      seed(settings.get_int64("seed")),
      episode_budget(settings.get_int("episodes")),
      horizon(settings.get_int("horizon")),
      maze_size(settings.get_int("size")),
      test_goal_count(settings.get_int("goals")),
      slip(settings.get_double("slip")),
      goal(settings.get_list("goal")),
      reward(settings.get_string("reward")) {}

ExplorationSetup::ExplorationSetup(const ExploreConfig& config)
    : environment_(make_continuous_environment(config)),
      maze_(environment_ ? parse_maze(environment_->get_info().map) : make_tabular_maze(config)),
      horizon_(config.horizon) {
  if (!environment_) {
    TransitionNoise noise{.slip = config.slip};
    if (config.world == "rotated-rooms") noise.zone_rotations = rotate_rooms(maze_);
    if (horizon_ == 0)
      horizon_ = std::clamp(2 * maze_.get_topology().get_max_distance(), 4, kMaxHorizon);
    grid_.emplace(maze_, noise, horizon_);
  } else if (horizon_ == 0) {
    horizon_ = std::min(environment_->get_info().max_episode_steps, kMaxHorizon);
  }
  if (!has_walls() && !config.map.empty())
    throw InputError(ErrorCode::kInvalidSetting, "The map is " + quote_text(config.map) +
                                                     ", but the world " + config.world +
                                                     " takes no map.");
  if (horizon_ * config.episode_budget > 5'000'000)
    throw InputError(ErrorCode::kLimitExceeded,
                     std::to_string(config.episode_budget) + " episodes with a horizon of " +
                         std::to_string(horizon_) + " exceed the limit of 5,000,000 steps.");
}

std::vector<std::string> ExplorationSetup::get_methods(const ExploreConfig& config) const {
  std::vector<std::string> available;
  for (const ExplorationMethod& method : kMethods) {
    if (is_tabular() ? method.tabular : method.continuous) available.emplace_back(method.name);
  }
  std::vector<std::string> names = config.baselines;
  if (names.size() > 3)
    throw InputError(
        ErrorCode::kLimitExceeded,
        "The setting rivals has " + std::to_string(names.size()) + " methods; expected at most 3.");
  if (names.empty()) names = {available[0], available[1], available[2], available.back()};
  const std::string first = config.method == "auto" ? available[0] : config.method;
  std::erase(names, first);
  if (names.size() > 3) names.erase(names.begin() + 2);
  names.insert(names.begin(), first);
  for (const std::string& name : names) {
    if (std::ranges::contains(available, name)) continue;
    throw InputError(ErrorCode::kInvalidSetting, quote_text(name) + " does not explore " +
                                                     config.world + "; expected one of " +
                                                     join_names(available, std::identity()) + ".");
  }
  return names;
}

std::unique_ptr<ExplorationTrial> ExplorationSetup::make_trial(const std::string& method,
                                                               const ExploreConfig& config) const {
  return grid_ ? make_tabular_trial(*grid_, method, config.seed)
               : make_continuous_trial(*environment_, maze_, method, horizon_,
                                       config.test_goal_count, config.seed);
}

TileMap ExplorationSetup::parse_reward_map(const ExploreConfig& config) const {
  const TileMap& tile_map = maze_.get_tile_map();
  if (config.reward.empty()) return {tile_map.get_width(), tile_map.get_height(), '.'};
  TileMap reward_map(config.reward, kRewardTiles, "reward");
  if (reward_map.get_bounds() != tile_map.get_bounds()) {
    throw InputError(ErrorCode::kInvalidSetting, "The reward has " + reward_map.format_size() +
                                                     "; expected " + tile_map.format_size() +
                                                     ", as in the map.");
  }
  return reward_map;
}

std::optional<int> ExplorationSetup::parse_goal_cell(const ExploreConfig& config) const {
  const std::vector<double>& position = config.goal;
  if (position.empty()) return {};
  const bool is_valid = position.size() == 2 && position[0] == std::trunc(position[0]) &&
                        position[1] == std::trunc(position[1]);
  if (!is_valid)
    throw InputError(ErrorCode::kInvalidSetting, "The goal is " + format_setting_value(position) +
                                                     "; expected a row and a column, such as 3,4.");
  const TileMap& tile_map = maze_.get_tile_map();
  const int cell = tile_map.get_cell(static_cast<int>(position[1]) - 1,
                                     tile_map.get_height() - static_cast<int>(position[0]));
  if (cell < 0)
    throw InputError(ErrorCode::kInvalidSetting, "The goal " + format_setting_value(position) +
                                                     " is outside the map, which has " +
                                                     tile_map.format_size() + ".");
  return cell;
}

Eigen::VectorXd ExplorationSetup::make_reward(const ExploreConfig& config) const {
  const TileMap reward_map = parse_reward_map(config);
  Eigen::VectorXd reward = Eigen::VectorXd::Zero(reward_map.get_cell_count());
  for (const int cell : reward_map.find_cells("123456789"))
    reward[cell] = (reward_map.get_tile(cell) - '0') / 10.0;
  for (const int cell : reward_map.find_cells("+-"))
    reward[cell] = reward_map.get_tile(cell) == '+' ? 1 : -1;
  if (const std::optional<int> cell = parse_goal_cell(config)) {
    reward[*cell] += 1;
  } else if (config.reward.empty()) {
    if (!has_walls()) return {};
    reward[maze_.get_cell(maze_.get_topology().get_reachable_count(horizon_ - 1) - 1)] = 1;
  }
  return reward;
}

std::vector<std::string> get_explore_environment_names() {
  std::vector<std::string> names(kTabularEnvironments.begin(), kTabularEnvironments.end());
  names.append_range(get_environment_names(Suite::kExploration));
  return names;
}

std::vector<std::string> get_trial_method_names() {
  std::vector<std::string> names{"auto"};
  for (const ExplorationMethod& method : kMethods) names.emplace_back(method.name);
  return names;
}

std::string get_method_title(const std::string& method) {
  return std::ranges::find(kMethods, method, &ExplorationMethod::name)->title;
}

}  // namespace unfog
