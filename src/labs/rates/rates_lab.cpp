#include "labs/rates/rates_lab.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/string_utils.h"
#include "evaluation/grid_world.h"
#include "exploration/ucrl_rfe.h"
#include "labs/common/comparison_lab.h"

namespace unfog {
namespace {

constexpr int kHorizon = 40;
constexpr int kMaxEpisodes = 4096;
constexpr std::array kZoneSizes{11, 6, 4, 3, 2, 1};  // Side lengths, which set the dimension.
constexpr std::array kHorizons{24, 40, 64, 100, 160};
constexpr int kStepCount = 2 + kZoneSizes.size() + kHorizons.size();

enum CurveIndex : std::uint8_t { kUcrlRfeGap, kRandomGap, kByDimension, kByHorizon, kCurveCount };

// Four rooms, divided into square zones that each rotate the actions by a random amount.
GridWorld make_zoned_world(int zone_size, int horizon, Random& random) {
  Maze maze{TileMap(kFourRooms, kMazeTiles)};
  std::map<std::pair<int, int>, int> zones;
  maze.assign_zones([&](int row, int column) {
    return zones.try_emplace({row / zone_size, column / zone_size}, static_cast<int>(zones.size()))
        .first->second;
  });
  TransitionNoise noise{.slip = 0.1};
  while (noise.zone_rotations.size() < zones.size())
    noise.zone_rotations.push_back(random.sample_index(kDirectionCount));
  return {maze, noise, horizon};
}

// The largest suboptimality gap over all goals. Stops at the first gap above `target_gap`.
double compute_worst_gap(const GridWorld& world, const RewardFreeExplorer& explorer,
                         double target_gap) {
  const TransitionModel model = explorer.get_transition_model();
  double max_gap = 0;
  for (int goal = world.get_goal_count(); goal-- > 0 && max_gap <= target_gap;)
    max_gap = std::max(max_gap, world.evaluate_model(model, goal).get_gap());
  return max_gap;
}

Series build_power_law(const std::string& name, const Series& measured, float exponent) {
  Series series{.name = name, .colour = "ink", .x = measured.x, .guide = true};
  for (const float x : series.x)
    series.y.push_back(measured.y[0] * std::pow(x / measured.x[0], exponent));
  return series;
}

// The slope of the least-squares line on logarithmic axes.
double fit_exponent(const Series& series) {
  const auto center_logs = [](const std::vector<float>& values) -> Eigen::ArrayXd {
    const Eigen::ArrayXd logs =
        Eigen::ArrayXf::Map(values.data(), std::ssize(values)).unaryExpr([](double value) {
          return std::log(value);
        });
    return logs - logs.mean();
  };
  return (center_logs(series.x) * center_logs(series.y)).sum() /
         center_logs(series.x).square().sum();
}

Curve measure_gaps(const std::string& method, Random& random) {
  const GridWorld world = make_zoned_world(kZoneSizes[1], kHorizon, random);
  const auto explorer = make_reward_free_explorer(method, world.get_topology(), kHorizon);
  Curve curve;
  for (int episode = 1; episode <= 512; ++episode) {
    explorer->learn_from_episode(world.rollout(explorer->plan_episode(random), random));
    if ((episode & (episode - 1)) == 0)
      curve.add(episode, std::max(1e-3, compute_worst_gap(world, *explorer, kHorizon)));
  }
  return curve;
}

int count_episodes_to_gap(const GridWorld& world, double target_gap, Random& random) {
  const auto explorer =
      make_reward_free_explorer("ucrl-rfe", world.get_topology(), world.get_horizon());
  for (int episode = 1, next_evaluation = 1; episode < kMaxEpisodes; ++episode) {
    explorer->learn_from_episode(world.rollout(explorer->plan_episode(random), random));
    if (episode < next_evaluation) continue;
    next_evaluation = get_next_evaluation_step(next_evaluation);
    if (compute_worst_gap(world, *explorer, target_gap) <= target_gap) return episode;
  }
  return kMaxEpisodes;
}

// All measurements of one seed, one per step.
class SampleComplexityTrial final : public Trial {
 public:
  SampleComplexityTrial(double target_gap, std::uint64_t seed)
      : target_gap_(target_gap), seed_(seed) {
    curves.resize(kCurveCount);
  }

  bool step() override {
    Random random(seed_, "rates", step_index_);
    if (step_index_ < 2) {
      curves[step_index_] =
          measure_gaps(step_index_ == kUcrlRfeGap ? "ucrl-rfe" : "random", random);
    } else if (step_index_ < 2 + std::ssize(kZoneSizes)) {
      const GridWorld world = make_zoned_world(kZoneSizes[step_index_ - 2], kHorizon, random);
      curves[kByDimension].add(LinearMixtureModel(world.get_topology(), 1).get_dimension(),
                               count_episodes_to_gap(world, target_gap_, random));
    } else {
      const int horizon = kHorizons[step_index_ - 2 - kZoneSizes.size()];
      const GridWorld world = make_zoned_world(kZoneSizes[1], horizon, random);
      curves[kByHorizon].add(horizon, count_episodes_to_gap(world, target_gap_, random));
    }
    return ++step_index_ < kStepCount;
  }

  [[nodiscard]] float get_progress() const override {
    return static_cast<float>(step_index_) / kStepCount;
  }

 private:
  double target_gap_;
  std::uint64_t seed_;
  int step_index_ = 0;
};

class SampleComplexityLab final : public ComparisonLab {
 public:
  SampleComplexityLab(Record record, const LabContext& context)
      : ComparisonLab(std::move(record), context) {
    const Settings& settings = get_record().settings;
    const double target_gap = settings.get_double("gap");
    const std::int64_t seed = settings.get_int64("seed");
    const auto create_trial = [=](int /*method_index*/, int seed_index) {
      return std::make_unique<SampleComplexityTrial>(target_gap, seed + seed_index);
    };
    start(settings, {.seed_count = settings.get_int("seeds"),
                     .create_trial = create_trial,
                     .trial_seconds = 1});
  }

 private:
  void populate_view(View& view) const override {
    view.headline = "UCRL-RFE beside its theorem";
    view.note =
        "Lines are medians over the seeds so far, and bands are quartiles. The theorem "
        "fixes a thin line's slope, and not its height.";
    view.plots = build_plots();
  }

  [[nodiscard]] Json compute_metrics() const override {
    const std::vector<Plot> plots = build_plots();
    return {{"dimension_exponent", fit_exponent(plots[1].series[0])},
            {"horizon_exponent", fit_exponent(plots[2].series[0])},
            {"curves",
             {{"gap", plot_to_json(plots[0])},
              {"dimension", plot_to_json(plots[1])},
              {"horizon", plot_to_json(plots[2])}}}};
  }

  [[nodiscard]] std::vector<Plot> build_plots() const {
    const auto build_plot = [&](const char* title, const char* x_label, const char* y_label,
                                CurveIndex curve_index) {
      return Plot{
          title,
          x_label,
          y_label,
          true,
          {make_median_series("UCRL-RFE", kSeriesColors[0], collect_curves(0, curve_index))},
          true};
    };
    std::vector plots{
        build_plot("The gap against episodes", "Episodes K", "Worst gap, in reward", kUcrlRfeGap),
        build_plot("Episodes against dimension", "Parameters d", "Episodes needed", kByDimension),
        build_plot("Episodes against horizon", "Horizon H", "Episodes needed", kByHorizon)};
    plots[0].series.push_back(
        make_median_series("Random", kSeriesColors[1], collect_curves(0, kRandomGap)));
    if (find_result(0, 0) == nullptr) return plots;
    plots[0].series.push_back(build_power_law("Theorem: 1/√K", plots[0].series[0], -0.5F));
    plots[1].series.push_back(build_power_law("Theorem: d²", plots[1].series[0], 2));
    plots[2].series.push_back(build_power_law("Theorem: H⁵", plots[2].series[0], 5));
    return plots;
  }
};

}  // namespace

LabDescriptor make_rates_descriptor() {
  return {
      .name = "rates",
      .title = "Rates",
      .family = "Explore",
      .guide =
          "The theorem says that about H⁵d²/ε² episodes bring every task's gap below ε. The "
          "number of cells is not in it, "
          "and here that stays at 104. It bounds the worst world, so a friendly one may need "
          "far fewer.",
      .settings = {make_seed_setting(), make_seed_count_setting(16),
                   make_number_setting(
                       "gap", "Gap", "The worst gap, in units of reward, that counts as explored.",
                       2, 0.1, 100)},
      .presets = {{"rates", "The theorem's rates", {}}},
      .create = create_lab<SampleComplexityLab>,
      .inputs = {"job"}};
}

}  // namespace unfog
