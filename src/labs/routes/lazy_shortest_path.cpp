// Lazy shortest-path search, where each edge evaluation is expensive.
#include "core/string_utils.h"
#include "envs/tabular/maze.h"
#include "evaluation/graph_instances.h"
#include "labs/common/command.h"
#include "labs/common/lecture_labs.h"

namespace unfog {
namespace {

enum class Command : std::uint8_t { kAddWall, kClear };
constexpr std::array<CommandName<Command>, 2> kCommands{
    {{Command::kAddWall, "dab"}, {Command::kClear, "clear"}}};

struct LazySearchConfig {
  std::int64_t seed;
  std::string map;  // If empty, obstacles are sampled for each seed.
};

TileMap make_obstacle_map(const std::string& map, std::uint64_t seed) {
  Random random(seed, "obstacles");
  TileMap sampled_map = sample_obstacles(random);
  if (map.empty()) return sampled_map;
  TileMap user_map(map, std::span(kMazeTiles).first(2));
  if (user_map.get_bounds() != sampled_map.get_bounds()) {
    throw InputError(ErrorCode::kInvalidSetting,
                     "The setting map has " + format_count(user_map.get_height(), "row") + " of " +
                         format_count(user_map.get_width(), "tile") + "; expected 15 rows of 25.");
  }
  return user_map;
}

class LazySearchTrial final : public Trial {
 public:
  LazySearchTrial(const LazySearchConfig& config, const std::string& method, std::uint64_t seed)
      : obstacles_(make_obstacle_map(config.map, seed)),
        search_(prior_, method, Random(seed, "search")) {
    std::vector<double> lengths = prior_.lengths;
    for (int edge = 0; edge < prior_.graph.get_edge_count(); ++edge) {
      if (!is_edge_free(prior_.graph, edge, obstacles_))
        lengths[edge] = std::numeric_limits<double>::infinity();
    }
    optimal_length_ = compute_path_length(prior_.graph.find_shortest_path(lengths), lengths);
  }

  bool step() override {
    const int edge = search_.select_edge();
    if (checks_to_first_path_ == 0 && !search_.get_best_path().empty())
      checks_to_first_path_ = check_count_;
    curves[0].add(check_count_,
                  search_.get_best_path().empty() ? 0 : optimal_length_ / compute_best_length());
    if (edge < 0) return false;
    search_.record_edge_check(edge, is_edge_free(prior_.graph, edge, obstacles_));
    ++check_count_;
    return true;
  }

  [[nodiscard]] std::vector<Metric> get_metrics() const override {
    return {{"first_route", "Checks to a first route",
             checks_to_first_path_ > 0 ? checks_to_first_path_ : kMissingValue},
            {"checks", "Checks in all", 1.0 * check_count_},
            {"length", "Length", compute_best_length()},
            {"shortest", "Shortest there is", optimal_length_}};
  }

  [[nodiscard]] Scene build_scene(const std::string& color) const override {
    Scene scene = render_maze(obstacles_);
    scene.caption = format_count(check_count_, "check") +
                    (search_.get_best_path().empty()
                         ? ", and no route yet."
                         : ", and a route of " + format_fixed(compute_best_length(), 1) + ".");
    scene.touch = "dab";
    scene.scenery.push_back({"disc", "faint", prior_.graph.get_positions(), 0.12F});
    const bool has_path = !search_.get_best_path().empty();
    scene.scenery.push_back({"line", color,
                             prior_.graph.get_path_positions(
                                 has_path ? search_.get_best_path() : search_.get_candidate_path()),
                             has_path ? 0.7F : 0.3F});
    for (int edge = 0; edge < prior_.graph.get_edge_count(); ++edge) {
      const LazySearch::EdgeStatus status = search_.get_edge_statuses()[edge];
      if (status != LazySearch::EdgeStatus::kUnchecked)
        scene.scenery.push_back({"line", status == LazySearch::EdgeStatus::kValid ? "ink" : "petal",
                                 prior_.graph.get_edge_positions(edge), 0.16F});
    }
    return scene;
  }

 private:
  [[nodiscard]] double compute_best_length() const {
    return compute_path_length(search_.get_best_path(), prior_.lengths);
  }

  const EdgeValidityPrior& prior_ = get_roadmap_prior();
  TileMap obstacles_;
  LazySearch search_;
  double optimal_length_;
  int check_count_ = 0, checks_to_first_path_ = 0;
};

void extend_view(const LazySearchConfig& config, View& view) {
  view.controls = {{"Drag over a map to add walls",
                    {{"Clear the field", "nudge", "clear"},
                     {"Obstacles like the examples", "set", "map", "", !config.map.empty()}}}};
}

Assignments on_command(const LazySearchConfig& config, const std::string& name,
                       const std::string& value) {
  TileMap obstacles = make_obstacle_map(config.map, config.seed);
  if (parse_command(kCommands, name) == Command::kClear)
    return {{"map", TileMap(obstacles.get_width(), obstacles.get_height(), '.').to_string()}};
  obstacles.set_tile(obstacles.parse_pointer_cell(value), '#');
  return {{"map", obstacles.to_string()}};
}

}  // namespace

LectureSpec make_lazy_shortest_path_spec(const Settings& settings) {
  const LazySearchConfig config{settings.get_int64("seed"), settings.get_string("map")};
  return {.headline = "Find a way with few checks",
          .note =
              "The planners cannot see the walls. Short marks are checked roads, and the red ones "
              "are blocked. They go from the bottom left to the top right.",
          .methods = {{"psmp", "PSMP"},
                      {"lazysp", "LazySP"},
                      {"bisect", "BISECT"},
                      {"direct", "DIRECT"}},
          .create_trial = make_trial_factory<LazySearchTrial>(config),
          .trial_seconds = 0.005,
          .plots = {{"How good a route each holds", "Checks", "Shortest ÷ its length"}},
          .scene_count = 4,
          .display_seconds = 0.05F,
          .default_seed_count = config.map.empty() ? 32 : 1,
          .extend_view = std::bind_front(extend_view, config),
          .on_command = std::bind_front(on_command, config)};
}

}  // namespace unfog
