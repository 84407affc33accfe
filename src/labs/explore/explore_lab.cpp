#include "labs/explore/explore_lab.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/string_utils.h"
#include "labs/common/command.h"
#include "labs/common/tile_selector.h"
#include "labs/explore/exploration_setup.h"

namespace unfog {
namespace {

constexpr std::array<TileType, 5> kTaskTiles{
    {{'G', "Goal"}, {'+', "Reward"}, {'3', "Small reward"}, {'-', "Cost"}, {'.', "Erase"}}};

enum class Command : std::uint8_t {
  kSelectTile,
  kPaint,
  kEditMaze,
  kCancel,
  kRandomGoal,
  kSetTask
};
constexpr auto kCommands = std::to_array<CommandName<Command>>({{Command::kSelectTile, "brush"},
                                                                {Command::kPaint, "dab"},
                                                                {Command::kEditMaze, "draw"},
                                                                {Command::kCancel, "cancel"},
                                                                {Command::kRandomGoal, "surprise"},
                                                                {Command::kSetTask, "goal"},
                                                                {Command::kSetTask, "reward"}});

struct MethodRun {
  std::string method;
  std::unique_ptr<ExplorationTrial> trial;
  Curve coverage, secondary_metric;
  float solve_progress = 1, evaluation_progress = 0;
  int data_episode_count = 0;  // episodes collected when the task was set
};

class ExploreLab final : public Lab, public CommandHandler, public DataExporter {
 public:
  ExploreLab(Record record, bool is_interactive)
      : record_(std::move(record)),
        is_interactive_(is_interactive),
        config_(record_.settings),
        setup_(config_),
        reward_(setup_.make_reward(config_)) {
    require_no_events(record_);
    for (const std::string& method : setup_.get_methods(config_)) {
      if (is_interactive || runs_.empty())
        runs_.push_back({method, setup_.make_trial(method, config_)});
    }
  }

  [[nodiscard]] bool is_busy() const override {
    return is_solving() || is_exploring() || is_evaluating();
  }

  float step() override {
    if (!is_busy()) return 0;
    if (is_solving()) {
      // Tabular planning is fast, so all methods are solved in one step.
      for (MethodRun& run : runs_) {
        if (run.solve_progress == 1) continue;
        run.solve_progress = run.trial->solve();
        if (!setup_.is_tabular()) break;
      }
      return 0;
    }
    if (is_exploring()) return explore();
    MethodRun& run = *std::ranges::find_if(
        runs_, [](const MethodRun& each) { return each.evaluation_progress < 1; });
    run.evaluation_progress = run.trial->evaluate_goals();
    if (run.evaluation_progress == 1) record_metrics(run);
    return 0;
  }

  void handle_command(const std::string& name, const std::string& value) override {
    const Maze& maze = setup_.get_maze();
    switch (parse_command(kCommands, name)) {
      case Command::kSelectTile:
        if ((edited_map_ ? maze_selector_ : task_selector_).select(value)) return;
        throw InputError(ErrorCode::kInvalidCommand,
                         "The value of brush is " + quote_text(value) +
                             "; expected the label of a displayed brush.");
      case Command::kPaint:
        return paint_cell(maze.get_tile_map().parse_pointer_cell(value));
      case Command::kEditMaze:
        if (!setup_.has_walls())
          throw InputError(ErrorCode::kInvalidState,
                           "The world " + config_.world + " has no maze to draw.");
        edited_map_ = maze.get_tile_map();
        return;
      case Command::kCancel:
        return edited_map_.reset();
      case Command::kRandomGoal:
        return set_goal(maze.get_cell(Random(config_.seed, "surprise", random_goal_count_++)
                                          .sample_index(maze.get_topology().get_state_count())));
      case Command::kSetTask:
        return change_task({{name, value}});
    }
  }

  [[nodiscard]] const Record& get_record() const override { return record_; }
  [[nodiscard]] std::vector<DatasetArray> export_data(
      const std::string& /*dataset_name*/) const override {
    return runs_[0].trial->export_data();
  }

  [[nodiscard]] View build_view() const override {
    View view;
    view.tally = format_progress(get_episode_count(), config_.episode_budget, "episode");
    if (edited_map_) return build_editor_view(view);
    set_status_text(view);
    view.status = view.tally + ". " + view.headline;
    Plot coverage{"How much each has seen", "Episodes", "Share visited"};
    Plot secondary_metric =
        setup_.is_tabular()
            ? Plot{"The worst gap over all goals", "Episodes", "Share of the best return", true}
            : Plot{"Time in front of the television", "Episodes", "Share of steps"};
    for (int i = 0; i < std::ssize(runs_); ++i) {
      add_trial_view(i, view);
      coverage.series.push_back(
          make_line_series(view.stage[i].title, kSeriesColors[i], runs_[i].coverage));
      secondary_metric.series.push_back(
          make_line_series(view.stage[i].title, kSeriesColors[i], runs_[i].secondary_metric));
      for (float& value : secondary_metric.series[i].y)
        value = std::max(value, secondary_metric.logarithmic ? 1e-3F : 0);
    }
    view.plots = {coverage};
    if (setup_.is_tabular() || !setup_.get_maze().get_tile_map().find_cells("T").empty())
      view.plots.push_back(secondary_metric);
    view.controls = {task_selector_.make_controls("Click for"),
                     {"", {{"Random goal", "nudge", "surprise", "", true, false, "g"}}},
                     {view.stage[0].title + "'s data",
                      {{"CSV", "data", "steps.csv"}, {"NPZ", "data", "steps.npz"}}}};
    if (setup_.has_walls()) view.controls[1].controls.push_back({"Draw a maze", "nudge", "draw"});
    return view;
  }

  [[nodiscard]] Json get_metrics() const override {
    const ExplorationTrial& trial = *runs_[0].trial;
    Json metrics{{"method", runs_[0].method},
                 {"horizon", setup_.get_horizon()},
                 {"coverage", trial.get_coverage()}};
    trial.add_metrics(metrics);
    return metrics;
  }

  [[nodiscard]] std::uint64_t compute_digest() const override {
    const TrialSnapshot snapshot = runs_[0].trial->get_snapshot();
    return Hash().add(get_metrics().dump()).add(snapshot.path).add(snapshot.fog.values).get_value();
  }

 private:
  [[nodiscard]] int get_episode_count() const { return runs_.back().trial->get_episode_count(); }
  [[nodiscard]] bool is_exploring() const { return get_episode_count() < config_.episode_budget; }
  [[nodiscard]] bool is_solving() const {
    return get_mean_progress(&MethodRun::solve_progress) < 1;
  }
  [[nodiscard]] bool is_evaluating() const {
    return get_mean_progress(&MethodRun::evaluation_progress) < 1;
  }

  [[nodiscard]] float get_mean_progress(float MethodRun::* progress) const {
    double total = 0;
    for (const MethodRun& run : runs_) total += run.*progress;
    return static_cast<float>(total / static_cast<double>(runs_.size()));
  }

  // The trials alternate, one episode each.
  float explore() {
    MethodRun& run = *std::ranges::find_if(runs_, [&](const MethodRun& each) {
      return each.trial->get_episode_count() == get_episode_count();
    });
    const int previous_count = get_episode_count();
    run.trial->explore();
    if (get_episode_count() == previous_count) return 0;
    if (!is_exploring()) {
      set_task();
    } else if (get_episode_count() == next_evaluation_) {
      next_evaluation_ = get_next_evaluation_step(next_evaluation_);
      for (MethodRun& each : runs_) record_metrics(each);
    }
    return setup_.is_tabular() ? 1.5F / static_cast<float>(get_episode_count() + 8)
                               : kMinDisplaySeconds;
  }

  void record_metrics(MethodRun& run) const {
    if (!is_interactive_) return;
    run.coverage.add(get_episode_count(), run.trial->get_coverage());
    run.secondary_metric.add(get_episode_count(), run.trial->get_secondary_metric());
  }

  void set_task() {
    if (get_episode_count() == 0) return;  // the task is set again when exploration ends
    for (MethodRun& run : runs_) {
      run.trial->set_task(reward_);
      run.solve_progress = 0;
      run.data_episode_count = run.trial->get_episode_count();
    }
  }

  void change_task(const Assignments& task) {
    Settings changed = record_.settings;
    changed.assign(task);
    if (changed == record_.settings) return;
    const ExploreConfig config(changed);
    reward_ = setup_.make_reward(config);
    config_ = config;
    record_.settings = changed;
    set_task();
  }

  void set_goal(int cell) {
    const TileMap& tile_map = setup_.get_maze().get_tile_map();
    change_task({{"goal", std::to_string(tile_map.get_row_number(cell)) + "," +
                              std::to_string(tile_map.get_column_number(cell))},
                 {"reward", ""}});
  }

  void paint_cell(int cell) {
    if (cell < 0) return;
    if (edited_map_) {
      if (maze_selector_.get_tile() == 'S')
        edited_map_->set_tile(edited_map_->find_cells("S")[0], '.');
      if (edited_map_->get_tile(cell) != 'S')
        edited_map_->set_tile(cell, maze_selector_.get_tile());
    } else if (setup_.get_maze().get_tile_map().get_tile(cell) != '#') {
      if (task_selector_.get_tile() == 'G') return set_goal(cell);
      // Merge the goal into the reward map, so that it can be erased.
      TileMap reward_map = setup_.parse_reward_map(config_);
      if (const std::optional<int> goal = setup_.parse_goal_cell(config_))
        reward_map.set_tile(*goal, '+');
      reward_map.set_tile(cell, task_selector_.get_tile());
      change_task({{"goal", ""}, {"reward", reward_map.to_string()}});
    }
  }

  [[nodiscard]] View build_editor_view(View view) const {
    view.status = view.headline = "Draw a maze";
    view.note =
        "Pick a brush and drag over the maze. For another size, change the map in Settings.";
    Scene& scene = view.stage.emplace_back(render_maze(*edited_map_));
    scene.title = "Your maze";
    scene.caption = "The ring is the start.";
    scene.touch = "dab";
    view.tools = {maze_selector_.make_controls(),
                  {"",
                   {{"Use this maze", "set", "map", edited_map_->to_string()},
                    {"Cancel", "nudge", "cancel", "", true, false, "Escape"}}}};
    return view;
  }

  void set_status_text(View& view) const {
    view.note =
        "Click any cell, or paint a reward. Each agent plans for it from what it has seen, with no "
        "new experience.";
    if (is_solving()) {
      view.headline = setup_.is_tabular() ? "Planning" : "Learning the task from stored steps";
      view.progress = get_mean_progress(&MethodRun::solve_progress);
    } else if (is_exploring()) {
      view.headline = "Exploring with no reward";
      view.progress =
          static_cast<float>(get_episode_count()) / static_cast<float>(config_.episode_budget);
    } else if (is_evaluating()) {
      view.headline = "Scoring other goals";
      view.progress = get_mean_progress(&MethodRun::evaluation_progress);
    } else {
      view.headline = "Now ask for anything";
    }
  }

  void add_trial_view(int index, View& view) const {
    const MethodRun& run = runs_[index];
    const TileMap& tile_map = setup_.get_maze().get_tile_map();
    TrialSnapshot snapshot = run.trial->get_snapshot();
    Scene scene = setup_.render_map();
    scene.title = get_method_title(run.method);
    scene.caption = "Has seen " + format_percent(run.trial->get_coverage()) + ".";
    scene.touch = "dab";
    scene.fog = index;
    view.fogs[index] = std::move(snapshot.fog);
    if (run.data_episode_count > 0) scene.actors.push_back(make_reward_markers());
    const bool is_solved = run.data_episode_count > 0 && run.solve_progress == 1;
    if (is_solved) {
      scene.caption += " " + snapshot.summary +
                       (run.data_episode_count < config_.episode_budget
                            ? ", from " + format_count(run.data_episode_count, "episode") + "."
                            : ".");
      scene.seconds = std::min(8.F, 0.07F * static_cast<float>(snapshot.path.size()));
    }
    if (!snapshot.path.empty() && (is_solved || is_exploring()))
      scene.actors.push_back(make_agent_marker(tile_map, snapshot.path, kSeriesColors[index]));
    view.stage.push_back(scene);
    for (Scene& body_scene : snapshot.body_scenes) {
      body_scene.title = scene.title;
      body_scene.caption = is_solved ? "Its try at the task." : "The end of its last episode.";
      body_scene.seconds = scene.seconds;
      view.maps.push_back(std::move(body_scene));
    }
  }

  // The reward is a sprite, so that it is drawn above the fog.
  [[nodiscard]] Sprite make_reward_markers() const {
    const TileMap& tile_map = setup_.get_maze().get_tile_map();
    const float size = make_agent_marker(tile_map, {}, "").body[0].size;
    std::vector<Shape> shapes{{"tiles", "ink", {}, 1.4F * size},
                              {"tiles", "hot", {}, 1.2F * size},
                              {"tiles", "hot", {}, 0.25F},
                              {"tiles", "petal", {}, 0.4F}};
    for (int cell = 0; cell < reward_.size(); ++cell) {
      if (reward_[cell] >= 1) shapes[0].points.push_back(tile_map.get_center(cell));
      if (reward_[cell] != 0 && reward_[cell] < 1)
        shapes[reward_[cell] > 0 ? 2 : 3].points.push_back(tile_map.get_center(cell));
    }
    shapes[1].points = shapes[0].points;
    return {.colour = "hot", .body = shapes, .poses = {{0, 0, 0}}, .trail = false};
  }

  Record record_;
  bool is_interactive_;
  ExploreConfig config_;
  ExplorationSetup setup_;

  Eigen::VectorXd reward_;
  std::vector<MethodRun> runs_;  // the selected method, then baselines that are only displayed
  int next_evaluation_ = 1;
  int random_goal_count_ = 0;
  std::optional<TileMap> edited_map_;
  TileSelector task_selector_{kTaskTiles, 'G'};
  TileSelector maze_selector_{std::span(kMazeTiles).first(setup_.is_tabular() ? 3 : 4), '#'};
};

std::vector<Setting> make_settings() {
  const std::vector<std::string> map_settings{"world", "map", "size"};
  return {
      make_choice_setting("world", "World",
                          "The first three are tabular, so every policy can be compared with the "
                          "optimal one. The rest are continuous.",
                          get_explore_environment_names()),
      add_dependencies(
          {"world"}, make_choice_setting(
                         "method", "Explorer",
                         "auto is ucrl-rfe in a tabular environment, and rnd in a continuous one.",
                         get_trial_method_names())),
      add_dependencies({"world"},
                       make_text_setting("rivals", "Rivals",
                                         "Up to 3 baseline methods, joined by commas, which run "
                                         "only on the page. If empty, the defaults.")),
      make_seed_setting(),
      make_integer_setting("episodes", "Episodes", "How many are explored with no reward.", 400, 1,
                           100'000),
      add_dependencies(
          {"world"},
          make_integer_setting("horizon", "Horizon",
                               "The steps in an episode. 0 selects the environment's default.", 0,
                               0, 5000)),
      make_number_setting("slip", "Slip",
                          "In a tabular environment, the probability of moving in one of the other "
                          "three directions.",
                          0.1, 0, 0.75),
      make_integer_setting("size", "Size", "The rows and columns of a generated maze.", 15, 3,
                           kMaxMazeSize),
      add_dependencies(
          {"world", "size"},
          make_text_setting("map", "Map",
                            "Rows joined by /, of . floor, # wall, one S start, and T for a point "
                            "maze's noisy TV. If empty, the environment's default.")),
      {.name = "goal",
       .label = "Goal",
       .help = "The row and column, from 1 at the top left, of a cell with a reward of 1 a step.",
       .default_value = std::vector<double>(),
       .low = 1,
       .high = kMaxMazeSize,
       .depends_on = map_settings},
      add_dependencies(map_settings,
                       make_text_setting("reward", "Reward",
                                         "Each cell's reward a step, in rows as in the map: + is "
                                         "1, - is minus 1, a digit is tenths, and . is 0.")),
      make_integer_setting(
          "goals", "Test goals",
          "In a continuous environment, the number of random goals to learn offline and evaluate.",
          0, 0, 100)};
}

}  // namespace

LabDescriptor make_explore_descriptor() {
  std::string television(kFourRooms);
  television[39] = 'T';  // in the top-left room
  return {.name = "explore",
          .title = "Explore",
          .guide =
              "No agent here is given a reward while it explores. Each goes where it is unsure, "
              "and the fog lifts. Afterwards you set any task, and they solve it from memory. "
              "Random play never finds the far rooms. A television shows noise, which traps those "
              "who are drawn to what they cannot predict.",
          .settings = make_settings(),
          .presets =
              {{"rooms", "Four rooms", {}},
               {"rotated", "Rotated rooms", {{"world", "rotated-rooms"}, {"episodes", "50"}}},
               {"maze", "A winding maze", {{"world", "maze"}}},
               {"point",
                "Curious networks",
                {{"world", "point-maze"}, {"episodes", "200"}, {"rivals", "disagreement,random"}}},
               {"television",
                "A noisy television",
                {{"world", "point-maze"},
                 {"episodes", "120"},
                 {"method", "icm"},
                 {"rivals", "disagreement,rnd"},
                 {"map", television}}},
               {"mountaincar",
                "MountainCar",
                {{"world", "mountaincar"}, {"episodes", "200"}, {"rivals", "random"}}}},
          .create = [](Record record, const LabContext& context) {
            return std::make_unique<ExploreLab>(std::move(record), context.is_interactive);
          }};
}

}  // namespace unfog
