#include <algorithm>

#include "core/string_utils.h"
#include "evaluation/grid_world.h"
#include "labs/common/lecture_labs.h"
#include "planning/mcts.h"
#include "planning/policy_iteration.h"

namespace unfog {
namespace {

constexpr double kDiscount = 0.9;

struct PlanningConfig {
  int size, max_simulations;
};

// A gridworld with the start at its center and uniformly sampled walls and reward cells.
class PlanningTrial : public Trial {
 public:
  PlanningTrial(PlanningConfig config, std::uint64_t seed)
      : grid_world_(Maze(generate_tile_map(config.size, Random(seed, "meadow"))), {.slip = 0.1}, 1),
        reward_(get_maze().make_tile_indicator('+')) {
    DynamicProgrammingSolver solver(get_mdp(), false);
    while (solver.run_sweep()) {
    }
    optimal_return_ = evaluate_discounted_policy(get_mdp(), solver.get_policy());
  }

  [[nodiscard]] std::vector<Metric> get_metrics() const final {
    const Curve& curve = curves[0];
    return {{"cost", "Calls on the model", curve.x.empty() ? 0 : curve.x.back()},
            {"quality", "Share of the best return", curve.y.empty() ? 0 : curve.y.back()}};
  }

 protected:
  [[nodiscard]] const GridWorld& get_grid_world() const { return grid_world_; }
  [[nodiscard]] const Maze& get_maze() const { return grid_world_.get_maze(); }
  [[nodiscard]] const TileMap& get_tile_map() const { return get_maze().get_tile_map(); }
  [[nodiscard]] DiscountedMdp get_mdp() const {
    return {grid_world_.get_topology(), grid_world_.get_true_model(), reward_, kDiscount};
  }
  void record_point(double cost, double discounted_return) {
    curves[0].add(cost, discounted_return / optimal_return_);
  }

  [[nodiscard]] Scene build_grid_scene() const {
    Scene scene = render_maze(get_tile_map());
    scene.actors = {{"hot",
                     {{"tiles", "hedge", get_tile_map().find_centers("#"), 0.5F},
                      {"disc", "ink", get_tile_map().find_centers("+"), 0.34F},
                      {"disc", "own", get_tile_map().find_centers("+"), 0.26F}},
                     {{0, 0, 0}},
                     false}};
    return scene;
  }

 private:
  // The start's row is open up to a reward cell, so the optimal return is positive.
  static TileMap generate_tile_map(int size, Random random) {
    TileMap tile_map(size, size, '.');
    for (int cell = 0; cell < tile_map.get_cell_count(); ++cell)
      tile_map.set_tile(
          cell, std::string_view("+#.")[sample_categorical(std::array{0.01, 0.15, 0.84}, random)]);
    for (int column = 0; column < 4; ++column)
      tile_map.set_tile(tile_map.get_cell(size / 2 - column, size / 2),
                        std::string_view("S..+")[column]);
    return tile_map;
  }

  GridWorld grid_world_;
  Eigen::VectorXd reward_;
  double optimal_return_;
};

class DynamicProgrammingTrial final : public PlanningTrial {
 public:
  DynamicProgrammingTrial(PlanningConfig config, const std::string& method, std::uint64_t seed)
      : PlanningTrial(config, seed), solver_(get_mdp(), method == "policy-iteration") {}

  bool step() override {
    bool has_more_work = true;
    for (const int end = get_next_evaluation_step(sweep_count_);
         has_more_work && sweep_count_ < end; ++sweep_count_)
      has_more_work = solver_.run_sweep();
    record_point(solver_.get_query_count(),
                 evaluate_discounted_policy(get_mdp(), solver_.get_policy()));
    return has_more_work;
  }

  [[nodiscard]] Scene build_scene(const std::string& /*color*/) const override {
    Scene scene = build_grid_scene();
    scene.caption = format_count(sweep_count_, "sweep") + ". Brighter cells are worth more.";
    scene.heat = {get_tile_map().get_bounds(), get_tile_map().get_width(),
                  std::vector<float>(get_tile_map().get_cell_count())};
    for (int state = 0; state < solver_.get_values().size(); ++state)
      scene.heat.values[get_maze().get_cell(state)] =
          static_cast<float>(std::sqrt((1 - kDiscount) * solver_.get_values()[state]));
    return scene;
  }

 private:
  DynamicProgrammingSolver solver_;
  int sweep_count_ = 0;
};

// Builds a new tree before each action. Each evaluation doubles the simulation count.
class MctsTrial final : public PlanningTrial {
 public:
  MctsTrial(PlanningConfig config, std::uint64_t seed)
      : PlanningTrial(config, seed),
        max_simulations_(config.max_simulations),
        random_(seed, "search") {}

  // Grows the displayed tree up to `max_simulations_`, then runs the evaluation episodes.
  bool step() override {
    if (displayed_simulation_count_ < max_simulations_) {
      for (const int end =
               std::min(max_simulations_, get_next_evaluation_step(displayed_simulation_count_));
           displayed_simulation_count_ < end; ++displayed_simulation_count_)
        tree_.run_simulation(random_);
      return true;
    }
    simulation_count_ = std::min(max_simulations_, std::max(4, 2 * simulation_count_));
    double discounted_return = 0;
    for (int episode = 0; episode < kEpisodeCount; ++episode) {
      path_.clear();
      for (int time_step = 0, state = 0; time_step < kHorizon; ++time_step) {
        discounted_return += std::pow(kDiscount, time_step) * get_mdp().reward[state];
        path_.push_back(get_maze().get_center(state));
        Mcts search(get_mdp(), state);
        for (int i = 0; i < simulation_count_; ++i) search.run_simulation(random_);
        state = get_grid_world().sample_next_state(state, search.select_action(random_), random_);
      }
    }
    record_point(1.0 * kHorizon * simulation_count_ * Mcts::kMaxDepth,
                 discounted_return / kEpisodeCount);
    return simulation_count_ < max_simulations_;
  }

  [[nodiscard]] Scene build_scene(const std::string& color) const override {
    Scene scene = build_grid_scene();
    scene.caption = "The tree before its first move, after " +
                    format_count(displayed_simulation_count_, "simulation") + ".";
    std::map<std::pair<int, int>, float> edge_visits;
    for (const Mcts::Node& node : tree_.get_nodes()) {
      if (node.parent >= 0)
        edge_visits[{tree_.get_nodes()[node.parent].state, node.state}] +=
            static_cast<float>(1 + node.visit_counts.sum());
    }
    for (const auto& [endpoints, visits] : edge_visits)
      scene.scenery.push_back(
          {"line",
           color,
           {get_maze().get_center(endpoints.first), get_maze().get_center(endpoints.second)},
           0.05F + 0.5F * std::min(1.F, std::sqrt(visits / static_cast<float>(max_simulations_)))});
    if (!path_.empty()) scene.actors.push_back(make_agent_marker(get_tile_map(), path_, "ink"));
    return scene;
  }

 private:
  static constexpr int kEpisodeCount = 4;
  static constexpr int kHorizon = 40;
  int max_simulations_, displayed_simulation_count_ = 0, simulation_count_ = 0;
  Random random_;
  Mcts tree_{get_mdp(), 0};
  std::vector<Point> path_;
};

LectureSpec make_spec(const Settings& settings) {
  const PlanningConfig config{settings.get_int("size"), settings.get_int("simulations")};
  return {.headline = "Planning with the model known",
          .note =
              "A yellow cell pays 1 a step. Sweeps value every cell, so their cost grows with the "
              "field. A tree looks only at what lies ahead, and must be grown again for each move.",
          .methods = {{"value-iteration", "Value iteration"},
                      {"policy-iteration", "Policy iteration"},
                      {"tree-search", "Tree search"}},
          .create_trial = [config](const std::string& method,
                                   std::uint64_t seed) -> std::unique_ptr<Trial> {
            if (method == "tree-search") return std::make_unique<MctsTrial>(config, seed);
            return std::make_unique<DynamicProgrammingTrial>(config, method, seed);
          },
          .trial_seconds = 0.05 + 2e-4 * config.max_simulations,
          .plots = {{"Quality against cost",
                     "Calls on the model",
                     "Share of the best return",
                     false,
                     {},
                     true}},
          .scene_count = 3,
          .display_seconds = 0.08F,
          .default_seed_count = 1,
          .sweep_sizes = {8, 16, 32, 48, 64},
          .sweep_plots = {{"Cost as the field grows", "Size", "Calls on the model", true},
                          {"Quality as the field grows", "Size", "Share of the best return"}}};
}

}  // namespace

LabDescriptor make_planning_descriptor() {
  return make_lecture_lab(
      {.name = "planning",
       .title = "Planning",
       .guide = "With the model known nothing needs exploring, but credit must still be assigned. "
                "Watch values spread out from the "
                "rewards, and the tree reach towards them. Sweeps are exact, until there are too "
                "many states to sweep.",
       .settings = {make_integer_setting("size", "Size", "The grid's rows and columns.", 16, 8,
                                         kMaxMazeSize),
                    make_integer_setting(
                        "simulations", "Simulations",
                        "The maximum number that tree search runs for each action.", 256, 4, 4096)},
       .presets = {{"field", "Sweeps and a tree", {}},
                   {"large", "A large field", {{"size", "64"}}}}},
      {"value-iteration", "policy-iteration", "tree-search"}, make_spec);
}

}  // namespace unfog
