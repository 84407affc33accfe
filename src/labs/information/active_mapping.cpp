// Active occupancy mapping with a known pose. The robot observes after every step.
#include <algorithm>
#include <set>

#include "core/string_utils.h"
#include "envs/tabular/maze.h"
#include "exploration/occupancy_grid.h"
#include "labs/common/lecture_labs.h"

namespace unfog {
namespace {

constexpr std::string_view kDefaultMap =
    "#############################/#......#......#.......#.....#/#......#......#.......#.....#/"
    "#......#......#.............#/#......#......#.......#.....#/"
    "#......#......#.......#.....#/###.######.#######.##########/#S..........................#/"
    "#...........................#/#####.#######.########.######/"
    "#........#......#...........#/#........#......#...........#/#........#......#####.#######/"
    "####.#####......#...........#/#........#......#...........#/"
    "#........#......#...........#/#############################";
constexpr int kMaxStepsPerCell = 20;  // Step limit per open cell.

struct MappingConfig {
  Maze maze;
  double error_probability;
};

class MappingTrial final : public Trial {
 public:
  MappingTrial(const MappingConfig& config, const std::string& method, std::uint64_t seed)
      : maze_(config.maze),
        is_greedy_(method == "greedy"),
        error_probability_(config.error_probability),
        random_(seed, "mapping"),
        occupancy_(get_tile_map().get_width(), get_tile_map().get_height(), error_probability_),
        current_cell_(maze_.get_cell(0)) {
    curves.resize(2);
    for (int state = 0; state < maze_.get_topology().get_state_count(); ++state) {
      visible_cells_.insert(maze_.get_cell(state));
      visible_cells_.merge(find_visible_cells(maze_.get_cell(state)));
    }
    observe();
  }

  bool step() override {
    for (const int end = step_count_ + 3 + step_count_ / 40; step_count_ < end && is_running();) {
      if (planned_path_.empty() || occupancy_.get_wall_probabilities()[planned_path_.back()] >= 0.5)
        planned_path_ = occupancy_.plan_path_to_viewpoint(current_cell_, is_greedy_, random_);
      ++step_count_;
      if (!planned_path_.empty()) {
        const int next_cell = planned_path_.back();
        planned_path_.pop_back();
        occupancy_.set_cell(next_cell, is_wall(next_cell));
        is_wall(next_cell) ? planned_path_.clear() : void(current_cell_ = next_cell);
      }
      observe();
    }
    curves[0].add(step_count_, mapped_fraction_);
    curves[1].add(step_count_, occupancy_.compute_entropy());
    return is_running();
  }

  [[nodiscard]] std::vector<Metric> get_metrics() const override {
    return {{"travel", "Steps to map 90%", mapped_fraction_ >= 0.9 ? step_count_ : kMissingValue},
            {"mapped", "Share mapped", mapped_fraction_}};
  }

  [[nodiscard]] Scene build_scene(const std::string& color) const override {
    TileMap estimated_map(get_tile_map().get_width(), get_tile_map().get_height(), '.');
    for (int cell = 0; cell < estimated_map.get_cell_count(); ++cell) {
      if (occupancy_.get_wall_probabilities()[cell] >= 0.2)
        estimated_map.set_tile(cell, occupancy_.get_wall_probabilities()[cell] > 0.8 ? '#' : '?');
    }
    Scene scene = render_maze(estimated_map);
    scene.scenery.push_back({"tiles", "fog", estimated_map.find_centers("?"), 0.5F});
    scene.caption = format_percent(mapped_fraction_) + " mapped after " +
                    format_count(step_count_, "step") +
                    ". This is its own map, and grey is unknown.";
    scene.actors = {make_agent_marker(get_tile_map(), path_, color)};
    return scene;
  }

 private:
  [[nodiscard]] const TileMap& get_tile_map() const { return maze_.get_tile_map(); }
  [[nodiscard]] bool is_wall(int cell) const { return get_tile_map().get_tile(cell) == '#'; }
  [[nodiscard]] bool is_running() const {
    return mapped_fraction_ < 0.9 &&
           step_count_ < kMaxStepsPerCell * maze_.get_topology().get_state_count();
  }

  [[nodiscard]] std::set<int> find_visible_cells(int origin) const {
    std::set<int> cells;
    for (const std::vector<int>& ray : occupancy_.cast_rays(origin)) {
      for (const int cell : ray) {
        cells.insert(cell);
        if (is_wall(cell)) break;
      }
    }
    return cells;
  }

  // A cell counts as mapped when its true state has a posterior probability above 0.8.
  void observe() {
    occupancy_.set_cell(current_cell_, false);
    for (const int cell : find_visible_cells(current_cell_))
      occupancy_.add_measurement(cell,
                                 is_wall(cell) != (random_.sample_uniform() < error_probability_));
    const auto is_mapped = [&](int cell) {
      const auto probability = occupancy_.get_wall_probabilities()[cell];
      return is_wall(cell) ? probability > 0.8 : probability < 0.2;
    };
    mapped_fraction_ = static_cast<double>(std::ranges::count_if(visible_cells_, is_mapped)) /
                       static_cast<double>(visible_cells_.size());
    path_.push_back(get_tile_map().get_center(current_cell_));
    if (path_.size() > 200) path_.erase(path_.begin());
  }

  Maze maze_;
  bool is_greedy_;
  double error_probability_;
  Random random_;
  OccupancyGrid occupancy_;
  int current_cell_, step_count_ = 0;
  std::set<int> visible_cells_;  // Visible from at least one reachable cell.
  std::vector<int> planned_path_;
  std::vector<Point> path_;
  double mapped_fraction_ = 0;
};

}  // namespace

LectureSpec make_active_mapping_spec(const Settings& settings) {
  const std::string& map = settings.get_string("map");
  const MappingConfig config{Maze(TileMap(map.empty() ? kDefaultMap : map, kMazeTiles)),
                             settings.get_double("error")};
  return {.headline = "Map a building",
          .note =
              "One robot goes to the viewpoint that promises the most information for each step. "
              "The other picks any place that it knows how to reach.",
          .methods = {{"greedy", "Most information"}, {"random", "Random viewpoints"}},
          .create_trial = make_trial_factory<MappingTrial>(config),
          .trial_seconds = 0.05,
          .plots = {{"How much each has mapped", "Steps", "Share mapped"},
                    {"Doubt about the map", "Steps", "Entropy, in bits"}},
          .display_seconds = 0.03F};
}

}  // namespace unfog
