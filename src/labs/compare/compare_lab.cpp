#include "labs/compare/compare_lab.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/string_utils.h"
#include "labs/common/comparison_lab.h"
#include "labs/compare/teach_trial.h"
#include "labs/teach/teach_descriptor.h"

namespace unfog {
namespace {

struct MetricInfo {
  const char* name;
  const char* title;
  const char* label;
};

// In the order of TeachTrial::MetricIndex.
constexpr std::array<MetricInfo, TeachTrial::kMetricCount> kMetrics{
    {{"score", "How well it does", "Score"},
     {"alignment", "How well it knows the weights", "Alignment"},
     {"epic", "How far it is from the true reward", "EPIC distance"},
     {"crashes", "Real crashes while asking", "Crashes"},
     {"true_return", "What the planner really earns", "True return, as a score"},
     {"learned_return", "What it believes it earns", "Learned return, as a score"}}};

// The Teach settings that all variants share.
Settings parse_base_settings(const Settings& settings) {
  Assignments assignments;
  for (const std::string& assignment : split_string(settings.get_string("base"))) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos || assignment.starts_with("seed=")) {
      throw InputError(ErrorCode::kInvalidSetting,
                       "The setting base contains " + quote_text(assignment) +
                           "; expected name=value for any setting of Teach but seed.");
    }
    assignments.emplace_back(assignment.substr(0, equals), assignment.substr(equals + 1));
  }
  Settings base(get_teach_descriptor().settings);
  base.assign({{"teacher", "weak"}});
  base.assign(assignments);
  return base;
}

std::vector<std::string> get_default_values(const std::string& name, const Settings& base,
                                            int format_version) {
  if (name == "reward" && format_version == 1) return {"linear", "neural"};
  if (name == "clips") return {"imagined", "acted"};
  if (name == "pessimism" || name == "bonus") return {"0", "1", "2"};
  if (name == "explorer") return {"disagreement", "random"};
  if (name == "teacher.hidden") return {"0", "1", "2"};
  if (name == "selection") return {"0", "0.3", "0.6"};
  if (name == "distractors") return {"0", "10", "30"};
  std::vector<std::string> values =
      std::ranges::find(base.get_declarations(), name, &Setting::name)->choices;
  std::erase_if(values,
                [](const std::string& value) { return value == kHuman || value == "auto"; });
  if (name != "teacher.goal") return values;
  const auto environment = make_environment(base.get_string("task"));
  for (const RewardPreset& preset : environment->get_info().reward_presets)
    values.push_back(preset.name);
  return values;
}

struct CompareConfig {
  CompareConfig(const Settings& settings, int format_version)
      : first_seed(settings.get_int64("seed")),
        seed_count(settings.get_int("seeds")),
        is_along_planning(settings.get_string("along") == "planning"),
        varied_setting(settings.get_string("vary")),
        values(split_string(settings.get_string("values"), "[\",]")) {
    const Settings base = parse_base_settings(settings);
    if (values.empty()) values = get_default_values(varied_setting, base, format_version);
    if (values.size() > kSeriesColors.size()) {
      throw InputError(ErrorCode::kLimitExceeded, "The setting values has " +
                                                      format_count(std::ssize(values), "value") +
                                                      "; expected at most 8.");
    }
    const std::int64_t last_seed = first_seed + seed_count - 1;
    if (static_cast<double>(last_seed) > make_seed_setting().high) {
      throw InputError(
          ErrorCode::kInvalidSetting,
          "seed + seeds - 1 is " + std::to_string(last_seed) + "; expected at most 4294967295.");
    }
    for (const std::string& value : values) {
      if (std::ranges::count(values, value) > 1) {
        throw InputError(ErrorCode::kInvalidSetting, "The setting values contains " +
                                                         quote_text(value) +
                                                         " twice; expected distinct values.");
      }
      Settings& variant = variants.emplace_back(base);
      variant.assign({{varied_setting, value}});
      if (variant.get_string("teacher") == kHuman) {
        throw InputError(ErrorCode::kInvalidSetting,
                         "The setting teacher is human, but Compare needs a simulated teacher.");
      }
      // Creating the lab validates the other settings.
      get_teach_descriptor().create({.lab = "teach", .settings = variant}, {});
    }
  }

  std::int64_t first_seed;
  int seed_count;
  bool is_along_planning;
  std::string varied_setting;
  std::vector<std::string> values;
  std::vector<Settings> variants;  // Teach's settings for each of `values`.
};

class CompareLab final : public ComparisonLab {
 public:
  CompareLab(Record record, const LabContext& context)
      : ComparisonLab(std::move(record), context),
        config_(get_record().settings, get_record().format_version) {
    const auto create_trial = [this](int /*method_index*/, int seed_index) {
      return std::make_unique<TeachTrial>(config_.variants, get_record().format_version,
                                          config_.first_seed + seed_index,
                                          config_.is_along_planning);
    };
    start(get_record().settings, {.seed_count = config_.seed_count,
                                  .create_trial = create_trial,
                                  .trial_seconds = 10,
                                  .can_pause_within_trial = true});
  }

 private:
  void populate_view(View& view) const override {
    view.headline =
        "Comparing " + config_.varied_setting + " in " + config_.variants[0].get_string("task");
    view.note = "Lines are means over the seeds so far, and bands are one standard error.";
    if (config_.is_along_planning) {
      view.note +=
          " Where the learned return rises and the true one falls, the planner is hacking its "
          "reward.";
      view.plots = {build_true_vs_learned_plot()};
    }
    const auto is_all_zero = [](const Series& series) {
      return std::ranges::count(series.y, 0.F) == std::ssize(series.y);
    };
    for (int metric = 0; metric < std::ssize(kMetrics); ++metric) {
      Plot plot{kMetrics[metric].title,
                config_.is_along_planning ? "Rounds of planning" : "Questions",
                kMetrics[metric].label};
      for (int i = 0; i < std::ssize(config_.values); ++i)
        add_series(plot, i, summarize_metric(i, metric));
      if (!std::ranges::all_of(plot.series, is_all_zero)) view.plots.push_back(plot);
    }
  }

  [[nodiscard]] Json compute_metrics() const override {
    Json metrics{{"seeds", config_.seed_count}};
    Json curves;
    for (int metric = 0; metric < std::ssize(kMetrics); ++metric) {
      const char* name = kMetrics[metric].name;
      for (int i = 0; i < std::ssize(config_.values); ++i) {
        const auto [x, mean, error] = summarize_metric(i, metric);
        if (x.empty()) continue;
        metrics[name][config_.values[i]] = mean.back();
        curves[config_.values[i]][name] = {{"x", x}, {"mean", mean}, {"error", error}};
      }
    }
    metrics["curves"] = curves;
    return metrics;
  }

  [[nodiscard]] CurveSummary summarize_metric(int variant_index, int metric_index) const {
    return summarize_curves(
        collect_curves(0, TeachTrial::get_curve_index(variant_index, metric_index)));
  }

  [[nodiscard]] Plot build_true_vs_learned_plot() const {
    Plot plot{"As planning gets stronger", "Learned return, as a score", "True return, as a score"};
    for (int i = 0; i < std::ssize(config_.values); ++i) {
      CurveSummary summary = summarize_metric(i, TeachTrial::kTrueReturn);
      summary.x = summarize_metric(i, TeachTrial::kLearnedReturn).mean;
      add_series(plot, i, summary);
      plot.series[i].low = plot.series[i].high = {};  // A band requires increasing x.
    }
    return plot;
  }

  void add_series(Plot& plot, int variant_index, const CurveSummary& summary) const {
    Series& series = plot.series.emplace_back(
        make_mean_series(config_.values[variant_index], kSeriesColors[variant_index], summary));
    if (std::isalpha(static_cast<unsigned char>(series.name[0])) == 0)
      series.name = config_.varied_setting + " " + series.name;
  }

  CompareConfig config_;
};

}  // namespace

LabDescriptor make_compare_descriptor() {
  return {
      .name = "compare",
      .title = "Compare",
      .guide =
          "Teach runs many times over with a simulated teacher, while one setting takes several "
          "values. Each seed has its own teacher and exploration, which all the values share. "
          "Trust "
          "a gap between two lines only where their bands part.",
      .settings =
          {make_seed_setting(),
           make_seed_count_setting(8),
           {.name = "along",
            .label = "Plot along",
            .help = "The questions asked, or the planner's effort after the last of them.",
            .default_value = "questions",
            .choices = {"questions", "planning"}},
           {.name = "vary",
            .label = "Setting to vary",
            .help = "One of Teach's settings.",
            .default_value = "query",
            .choices = {"query", "teacher", "teacher.goal", "pretraining", "distractors", "clips",
                        "pessimism", "reward", "model", "explorer", "teacher.hidden", "selection",
                        "bonus"}},
           {.name = "values",
            .label = "Its values",
            .help = "Up to 8, joined by commas. If empty, its usual ones.",
            .default_value = ""},
           {.name = "base",
            .label = "Other settings",
            .help = "Teach's, as name=value with spaces between. The teacher is weak unless named.",
            .default_value = ""}},
      .presets = {{"rules", "Query rules", {}},
                  {"teachers", "Imperfect teachers", {{"vary", "teacher"}}},
                  {"pretraining",
                   "Pretraining",
                   {{"vary", "pretraining"},
                    {"seeds", "4"},
                    {"base",
                     "task=cartpole teacher=oracle teacher.goal=park distractors=30 answers=40"}}},
                  {"crashes",
                   "Imagined crashes",
                   {{"vary", "clips"}, {"base", "reward=linear task=garden teacher=mistake"}}},
                  {"selection",
                   "A hidden taste",
                   {{"vary", "selection"}, {"base", "reward=linear teacher.hidden=1 answers=60"}}},
                  {"hacking",
                   "Reward hacking",
                   {{"along", "planning"},
                    {"vary", "pessimism"},
                    {"values", "0,1.5"},
                    {"seeds", "16"},
                    {"base",
                     "reward=linear teacher=oracle teacher.goal=careful query=random answers=6"}}}},
      .create = create_lab<CompareLab>,
      .inputs = {"job"},
      .format_version = kTeachFormatVersion,
      .has_versioned_defaults = true};
}

}  // namespace unfog
