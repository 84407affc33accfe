#include "labs/caution/caution_lab.h"

#include <nlohmann/json.hpp>
#include <optional>

#include "core/string_utils.h"
#include "evaluation/grid_world.h"
#include "labs/common/comparison_lab.h"
#include "models/tabular_models.h"

namespace unfog {
namespace {

constexpr std::string_view kDefaultMap = "........./........./........./........./SXXXXXXXG";
constexpr float kDatasetEpsilon = 0.3F;  // The random-action probability of the offline data.
constexpr double kMaxWind = 0.5;

enum class Scenario : std::uint8_t { kOffline, kOnline, kWind };  // In the order of `kScenarios`.

struct ScenarioInfo {
  const char* name;
  std::array<const char*, 2> method_titles;
  const char* headline;
  const char* note;
  std::array<const char*, 3> plot_labels;  // Title, x axis, y axis.
};

constexpr std::array<ScenarioInfo, 3> kScenarios{
    {{"offline",
      {"Pessimistic", "Plain"},
      "Planning from fixed data",
      "Plain planning trusts a shortcut that went well once or twice. Pessimism takes the "
      "uncertainty off each step, and keeps to what the data covers.",
      {"What each really earns", "Episodes of data", "Return"}},
     {"online",
      {"Optimistic", "Plain"},
      "Learning by trying",
      "Neither knows where the goal is. Optimism adds the uncertainty to each step, and so goes to "
      "look. The plain planner only dithers.",
      {"What each has missed", "Episodes", "Regret"}},
     {"wind",
      {"Robust", "Plain"},
      "Trained in calm, judged in wind",
      "Both plans were made with no wind. The robust one allowed for the worst model near the one "
      "it knew.",
      {"What each really earns", "Wind", "Return"}}}};

struct RobustPlanningConfig {
  explicit RobustPlanningConfig(const Settings& settings)
      : info(*std::ranges::find(kScenarios, settings.get_string("study"), &ScenarioInfo::name)),
        scenario(static_cast<Scenario>(&info - kScenarios.data())),
        episode_count(settings.get_int("episodes")),
        horizon(settings.get_int("horizon")),
        bonus(settings.get_double("bonus")),
        radius(settings.get_double("radius")),
        slip(settings.get_double("slip")),
        wind(settings.get_double("wind")),
        maze(TileMap(settings.get_string("map").empty() ? kDefaultMap : settings.get_string("map"),
                     kCliffTiles)),
        reward(maze.make_tile_indicator('G')) {
    if (reward.isZero()) {
      throw InputError(ErrorCode::kInvalidSetting,
                       "The setting map is " + quote_text(settings.get_string("map")) +
                           "; expected a goal G that can be reached from S.");
    }
    if (count_backups() > 2e8) {
      throw InputError(ErrorCode::kLimitExceeded, "Open cells times horizon times episodes is " +
                                                      format_setting_value(count_backups()) +
                                                      ", past the limit of 200,000,000.");
    }
  }

  // Bellman backups for one method, if it plans after every episode.
  [[nodiscard]] double count_backups() const {
    return static_cast<double>(reward.size()) * horizon * episode_count;
  }
  [[nodiscard]] GridWorld make_world(double wind_probability) const {
    return {maze, {.slip = slip, .wind = wind_probability}, horizon};
  }

  const ScenarioInfo& info;
  Scenario scenario;
  int episode_count, horizon;
  double bonus, radius, slip, wind;
  Maze maze;
  Eigen::VectorXd reward;
};

// The method (index 0) and its baseline (index 1) on one seed. They share data or a random stream.
class RobustPlanningTrial final : public Trial {
 public:
  RobustPlanningTrial(const RobustPlanningConfig& config, std::uint64_t seed)
      : config_(config), random_(seed, "caution") {
    curves.resize(2);
  }

  bool step() override {
    if (config_.scenario == Scenario::kOffline) run_offline();
    if (config_.scenario == Scenario::kWind) run_wind_sweep();
    if (config_.scenario == Scenario::kOnline && step_online()) return true;
    for (const int i : {0, 1}) returns_[i] = evaluate_policy(config_.make_world(config_.wind), i);
    return false;
  }

  [[nodiscard]] std::vector<Metric> get_metrics() const override {
    return {{"return", "Return", returns_[0]}, {"plain_return", "Baseline return", returns_[1]}};
  }
  [[nodiscard]] const TabularPolicy& get_policy(int method_index) const {
    return policies_[method_index];
  }

 private:
  // The data comes from an ε-greedy expert, so it covers only the expert's path well.
  void run_offline() {
    const TabularPolicy expert = world_.make_mdp(config_.reward).solve();
    counts_.emplace(world_.get_topology());
    while (episode_ < config_.episode_count) {
      for (const TabularTransition& transition : world_.rollout(expert, random_, kDatasetEpsilon))
        counts_->add_transition(transition);
      if (!finish_episode()) continue;
      const FiniteHorizonMdp estimated_mdp{world_.get_topology(), counts_->get_transition_model(),
                                           config_.reward, config_.horizon};
      policies_ = {estimated_mdp.solve_with_bonus(-compute_bonuses()), estimated_mdp.solve()};
      for (const int i : {0, 1}) curves[i].add(episode_, evaluate_policy(world_, i));
    }
  }

  // Both methods also learn the reward, and run one after the other. The baseline is ε-greedy with
  // ε = 0.1. Returns whether work remains.
  bool step_online() {
    constexpr int kBackupsPerStep = 500'000;
    if (episode_ == 0) {
      counts_.emplace(world_.get_topology());
      observed_reward_.setZero(config_.reward.size());
    }
    const bool is_optimistic = method_index_ == 0;
    const double optimal_return = world_.get_optimal_return(config_.reward);
    TabularPolicy& policy = policies_[method_index_];
    for (Eigen::Index backup_count = 0;
         backup_count < kBackupsPerStep && episode_ < config_.episode_count;
         backup_count += config_.reward.size() * config_.horizon) {
      const FiniteHorizonMdp estimated_mdp{world_.get_topology(), counts_->get_transition_model(),
                                           observed_reward_, config_.horizon};
      policy =
          is_optimistic ? estimated_mdp.solve_with_bonus(compute_bonuses()) : estimated_mdp.solve();
      regret_ += optimal_return;
      for (const TabularTransition& transition :
           world_.rollout(policy, random_, is_optimistic ? 0 : 0.1F)) {
        counts_->add_transition(transition);
        regret_ -= observed_reward_[transition.state] = config_.reward[transition.state];
      }
      if (finish_episode()) curves[method_index_].add(episode_, regret_);
    }
    if (episode_ < config_.episode_count) return true;
    episode_ = 0;
    next_evaluation_ = 1;
    regret_ = 0;
    return ++method_index_ < 2;
  }

  // Both methods plan with the true windless model.
  void run_wind_sweep() {
    constexpr int kIntervalCount = 20;
    policies_ = {world_.make_mdp(config_.reward).solve_robust(config_.radius),
                 world_.make_mdp(config_.reward).solve()};
    for (int point = 0; point <= kIntervalCount; ++point) {
      const double wind = kMaxWind * point / kIntervalCount;
      for (const int i : {0, 1}) curves[i].add(wind, evaluate_policy(config_.make_world(wind), i));
    }
  }

  // Returns whether the curves get a point at the new episode count.
  bool finish_episode() {
    ++episode_;
    if (episode_ < std::min(next_evaluation_, config_.episode_count)) return false;
    next_evaluation_ = get_next_evaluation_step(next_evaluation_);
    return true;
  }

  [[nodiscard]] double evaluate_policy(const GridWorld& world, int method_index) const {
    return world.make_mdp(config_.reward).evaluate_policy(policies_[method_index]);
  }
  [[nodiscard]] Eigen::Matrix4Xd compute_bonuses() const {
    return config_.bonus * counts_->compute_widths();
  }

  const RobustPlanningConfig& config_;
  GridWorld world_ = config_.make_world(0);
  Random random_;
  std::optional<CountModel> counts_;
  Eigen::VectorXd observed_reward_;
  int method_index_ = 0, episode_ = 0, next_evaluation_ = 1;
  double regret_ = 0;
  std::array<TabularPolicy, 2> policies_;
  std::array<double, 2> returns_{};  // Of the final policies, with wind.
};

class RobustPlanningLab final : public ComparisonLab {
 public:
  RobustPlanningLab(Record record, const LabContext& context)
      : ComparisonLab(std::move(record), context), config_(get_record().settings) {
    const Settings& settings = get_record().settings;
    const bool is_deterministic = config_.scenario == Scenario::kWind;
    const auto create_trial = [this, seed = settings.get_int64("seed")](int /*method_index*/,
                                                                        int seed_index) {
      return std::make_unique<RobustPlanningTrial>(config_, seed + seed_index);
    };
    // Offline trials plan only at the evaluation points, of which there are fewer than 100.
    const double planned_fraction =
        config_.scenario == Scenario::kOnline ? 1 : std::min(1.0, 100.0 / config_.episode_count);
    start(settings, {.seed_count = is_deterministic ? 1 : settings.get_int("seeds"),
                     .create_trial = create_trial,
                     .trial_seconds = 5e-8 * planned_fraction * config_.count_backups(),
                     .runs_first_seed_on_open = is_deterministic});
  }

 private:
  void populate_view(View& view) const override {
    view.headline = config_.info.headline;
    view.note = config_.info.note;
    view.plots = {build_plot()};
    view.stage = {build_scene(0), build_scene(1)};
    const auto add_slider = [&](const char* label, const char* name, double value, float low,
                                double high) {
      view.sliders.push_back(
          {label, name, static_cast<float>(value), low, static_cast<float>(high)});
    };
    add_slider("Wind", "wind", config_.wind, 0, kMaxWind);
    config_.scenario == Scenario::kWind ? add_slider("Radius", "radius", config_.radius, 0, 1)
                                        : add_slider("Bonus", "bonus", config_.bonus, 0.01F, 3);
  }

  [[nodiscard]] Json compute_metrics() const override {
    const std::array returns{collect_metric(0, 0), collect_metric(0, 1)};
    Json metrics{{"return", compute_mean(returns[0])},
                 {"plain_return", compute_mean(returns[1])},
                 {"best_return", evaluation_world_.get_optimal_return(config_.reward)},
                 {"curves",
                  {{"returns", returns[0]},
                   {"plain_returns", returns[1]},
                   {"plot", plot_to_json(build_plot())}}}};
    if (config_.scenario == Scenario::kOnline) {
      metrics["regret"] = summarize_curves(collect_curves(0, 0)).mean.back();
      metrics["plain_regret"] = summarize_curves(collect_curves(0, 1)).mean.back();
    }
    return metrics;
  }

  [[nodiscard]] Plot build_plot() const {
    const auto& [title, x_label, y_label] = config_.info.plot_labels;
    Plot plot{title, x_label, y_label};
    for (const int i : {0, 1})
      plot.series.push_back(make_mean_series(config_.info.method_titles[i], kSeriesColors[i],
                                             summarize_curves(collect_curves(0, i))));
    return plot;
  }

  // Rollouts of the first seed's policy, each at a different offset from the cell centers.
  [[nodiscard]] Scene build_scene(int method_index) const {
    constexpr int kRolloutCount = 16;
    constexpr int kMaxPathLength = 400;
    const TileMap& tile_map = config_.maze.get_tile_map();
    Scene scene = render_maze(tile_map);
    scene.title = config_.info.method_titles[method_index];
    const TrialResult* result = find_result(0, 0);
    if (result == nullptr) return scene;
    const TabularPolicy& policy = get_first_trial<RobustPlanningTrial>().get_policy(method_index);
    Random random(0, "crowd");
    for (int i = 0; i < kRolloutCount; ++i) {
      std::vector<Point> path =
          evaluation_world_.get_path(evaluation_world_.rollout(policy, random));
      path.resize(std::min<std::size_t>(path.size(), kMaxPathLength));
      const int row = i / 4;
      for (auto& [x, y] : path) {
        x += 0.2F * (static_cast<float>(i % 4) - 1.5F);
        y += 0.2F * (static_cast<float>(row) - 1.5F);
      }
      Sprite& sprite =
          scene.actors.emplace_back(make_agent_marker(tile_map, path, kSeriesColors[method_index]));
      for (Shape& shape : sprite.body) shape.size *= 0.35F;
      sprite.trail = i == 5;
    }
    scene.seconds = std::min(8.F, 0.12F * static_cast<float>(config_.horizon));
    scene.caption = "Expects " + format_fixed(policy.value, 1) + " and earns " +
                    format_fixed(result->metrics[method_index], 1) + ". The best is " +
                    format_fixed(evaluation_world_.get_optimal_return(config_.reward), 1) + ".";
    return scene;
  }

  RobustPlanningConfig config_;
  GridWorld evaluation_world_ = config_.make_world(config_.wind);
};

}  // namespace

LabDescriptor make_caution_descriptor() {
  return {
      .name = "caution",
      .title = "Caution",
      .family = "Explore",
      .guide =
          "One planner, and three uses of doubt. The yellow goal pays 1 a step, and nothing leaves "
          "the water. "
          "Each plan is followed by a crowd in the real world. Compare what it expects with what "
          "it earns.",
      .settings =
          {make_choice_setting("study", "Study",
                               "Pessimism on fixed data, optimism online, or robustness to wind.",
                               {"offline", "online", "wind"}),
           make_seed_setting(), make_seed_count_setting(16),
           make_integer_setting(
               "episodes", "Episodes",
               "The number of episodes in the offline data, or of online learning.", 20, 1,
               100'000),
           make_integer_setting("horizon", "Horizon", "The steps in an episode.", 40, 1, 5000),
           make_number_setting(
               "bonus", "Bonus",
               "A state-action pair with n visits gains or loses bonus/√n of reward.", 2, 0.01,
               100),
           make_number_setting(
               "radius", "Radius",
               "The maximum L1 distance of the worst-case model from the nominal one.", 0.2, 0, 2),
           make_number_setting("slip", "Slip",
                               "The probability of moving in one of the other three directions.",
                               0.2, 0, 0.75),
           make_number_setting("wind", "Wind",
                               "The probability of a forced move south during evaluation.", 0, 0,
                               1),
           make_text_setting(
               "map", "Map",
               "Rows joined by /, of . floor, # wall, X pit, G goal and one S start. If "
               "empty, a cliff.")},
      .presets = {{"offline", "Pessimism offline", {}},
                  {"online",
                   "Optimism online",
                   {{"study", "online"}, {"episodes", "400"}, {"bonus", "0.1"}, {"slip", "0.05"}}},
                  {"wind", "Robust to wind", {{"study", "wind"}, {"slip", "0"}, {"wind", "0.2"}}}},
      .create = create_lab<RobustPlanningLab>,
      .inputs = {"job"}};
}

}  // namespace unfog
