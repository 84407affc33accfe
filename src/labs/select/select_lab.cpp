#include "labs/select/select_lab.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/string_utils.h"
#include "labs/common/comparison_lab.h"
#include "labs/select/bandit_trial.h"

namespace unfog {
namespace {

constexpr int kCurvePointCount = 100;

// Zhang, He, Fan and Gu (2023), over 8 runs. Their text gives the last threshold as 0.18.
struct PublishedResult {
  const char* method;
  const char* threshold;
  const char* regret;
  const char* late_regret;
};

constexpr std::array<PublishedResult, 6> kPublishedResults{
    {{"oful", "0", "405 ± 77", "4.9"},
     {"ds-oful", "0.02", "327 ± 68", "0"},
     {"ds-oful", "0.05", "236 ± 40", "0"},
     {"ds-oful", "0.08", "412 ± 567", "22.4"},
     {"ds-oful", "0.13", "1790 ± 1919", "174"},
     {"suplinucb", "0", "748 ± 330", "0"}}};

struct ComparedMethod {
  BanditConfig config;
  const PublishedResult* published = nullptr;  // Set if the method appears only in the table.
};

// Appends the instance's other methods and, for the paper's own settings, the rows of its table.
void add_baselines(const Settings& settings, std::vector<ComparedMethod>& methods) {
  const BanditConfig selected = methods[0].config;
  for (const std::string& method : get_instance_methods(selected.instance)) {
    if (method != selected.method)
      methods.push_back({BanditConfig(settings, {{"method", method}})});
  }
  const auto is_default = [&](const char* name) {
    return settings.get_value(name) == SettingValue("auto");
  };
  if (selected.instance != "paper" ||
      !std::ranges::all_of(std::array{"zeta", "gap", "noise", "dimension", "arms", "rounds"},
                           is_default))
    return;
  for (const PublishedResult& row : kPublishedResults)
    methods.push_back(
        {BanditConfig(settings, {{"method", row.method}, {"threshold", row.threshold}}), &row});
}

// The values that the trial's instance actually has.
std::pair<double, double> compute_zeta_and_gap(const BanditTrial& trial) {
  if (trial.get_config().is_episodic()) return {trial.get_config().zeta, trial.get_config().gap};
  return {trial.get_instance().compute_misspecification(), trial.get_instance().compute_gap()};
}

void set_status_text(const BanditTrial& trial, View& view) {
  if (trial.get_round() < trial.get_config().round_count) {
    view.tally = format_count(trial.get_round(), "round");
    view.progress =
        static_cast<float>(trial.get_round()) / static_cast<float>(trial.get_config().round_count);
  }
  const auto [zeta, gap] = compute_zeta_and_gap(trial);
  const double error = std::sqrt(trial.get_config().dimension) * zeta;
  view.headline = "√d·ζ is " + format_significant(error, 2) + ", and the gap Δ is " +
                  format_significant(gap, 2);
  view.note =
      error <= gap
          ? "The model's error is within the gap. So a learner that stops learning what it "
            "already knows can stop making mistakes."
          : "The model's error is past the gap. Here learning can fail, though it need not.";
}

Plot build_width_plot(const BanditTrial& trial) {
  Plot plot{"Samples, by how unsure it was",
            "Rounds",
            "Width",
            true,
            {make_line_series("Used", "green", trial.get_width_samples().used),
             make_line_series("Skipped", "faint", trial.get_width_samples().skipped)}};
  for (Series& series : plot.series) series.dots = true;
  const double threshold = trial.get_config().threshold;
  const Curve threshold_line{{0, 1.0 * trial.get_config().round_count}, {threshold, threshold}};
  if (threshold > 0)
    plot.series.emplace_back(make_line_series("Threshold", "ink", threshold_line)).guide = true;
  return plot;
}

void add_sliders(const BanditConfig& config, View& view) {
  const auto add_slider = [&](const char* label, const char* name, double value, float low,
                              float high) {
    view.sliders.push_back({label, name, static_cast<float>(value), low, high});
  };
  config.instance == "hard"
      ? add_slider("Mix", "mix", config.mix, 0, 1)
      : add_slider("Error ζ", "zeta", config.zeta, 0, config.is_episodic() ? 0.18F : 0.4F);
  add_slider("Gap Δ", "gap", config.gap, 0.01F, 0.6F);
  if (config.method == "ds-oful") add_slider("Threshold Γ", "threshold", config.threshold, 0, 0.3F);
}

class DataSelectionLab final : public ComparisonLab {
 public:
  DataSelectionLab(Record record, const LabContext& context)
      : ComparisonLab(std::move(record), context) {
    const Settings& settings = get_record().settings;
    methods_.push_back({BanditConfig(settings)});
    if (needs_display_trials()) add_baselines(settings, methods_);
    const auto create_trial = [this](int method_index, int seed_index) {
      BanditConfig config = methods_[method_index].config;
      config.seed += seed_index;
      return std::make_unique<BanditTrial>(config, kCurvePointCount);
    };
    start(settings, {.method_count = static_cast<int>(methods_.size()),
                     .seed_count = needs_display_trials() ? settings.get_int("seeds") : 1,
                     .create_trial = create_trial,
                     .trial_seconds = methods_[0].config.estimate_trial_seconds(),
                     .display_seconds = 0.025F});
  }

 private:
  void populate_view(View& view) const override {
    const auto& trial = get_first_trial<BanditTrial>();
    const BanditConfig& config = trial.get_config();
    const std::string unit = config.is_episodic() ? "Episodes" : "Rounds";
    set_status_text(trial, view);
    view.plots = {{"What each has lost", unit, "Regret"},
                  {"What each has learned from", unit, "Points used"}};
    for (int i = 0; i < std::ssize(methods_) && methods_[i].published == nullptr; ++i) {
      for (const int plot : {BanditTrial::kRegretCurve, BanditTrial::kPointsUsedCurve}) {
        std::vector<Curve> curves = collect_curves(i, plot);
        if (curves.empty()) curves.push_back(get_first_trial(i).curves[plot]);
        view.plots[plot].series.push_back(make_mean_series(
            methods_[i].config.get_title(), kSeriesColors[i], summarize_curves(curves)));
      }
      if (config.dimension == 2 && i < 2)
        view.stage.push_back(get_first_trial(i).build_scene(kSeriesColors[i]));
    }
    if (!config.is_episodic()) view.plots.push_back(build_width_plot(trial));
    view.sheets = {build_results_table()};
    add_sliders(config, view);
  }

  [[nodiscard]] Json compute_metrics() const override {
    const auto& trial = get_first_trial<BanditTrial>();
    const std::vector<Metric> metrics = trial.get_metrics();
    const auto [zeta, gap] = compute_zeta_and_gap(trial);
    return {{"regret", metrics[BanditTrial::kRegret].value},
            {"late_regret", metrics[BanditTrial::kLateRegret].value},
            {"points_used", static_cast<int>(metrics[BanditTrial::kPointsUsed].value)},
            {"last_mistake", static_cast<int>(metrics[BanditTrial::kLastMistake].value)},
            {"method", trial.get_config().method},
            {"beta", trial.get_config().beta},
            {"threshold", trial.get_config().threshold},
            {"zeta", zeta},
            {"gap", gap}};
  }

  [[nodiscard]] TableView build_results_table() const {
    const bool has_published = methods_.back().published != nullptr;
    TableView table{
        has_published ? "Ours beside the published table" : "Results",
        "Means over the seeds so far, ± one standard deviation. Late regret is that of the "
        "last 1,000 rounds.",
        {{"Method", "Regret", "Late regret",
          has_published ? "The paper's regret" : "Points used"}}};
    if (has_published) table.rows[0].emplace_back("Its late regret");
    for (int i = 0; i < std::ssize(methods_); ++i) {
      const auto& [config, published] = methods_[i];
      const std::vector<double> regrets = collect_metric(i, BanditTrial::kRegret);
      if (regrets.empty() || has_published != (published != nullptr)) continue;
      const auto format_mean = [&](int metric_index, int decimal_count) {
        return format_fixed(compute_mean(collect_metric(i, metric_index)), decimal_count);
      };
      auto& row = table.rows.emplace_back(std::vector{
          config.get_title(),
          format_mean(BanditTrial::kRegret, 0) + " ± " +
              format_fixed(compute_standard_error(regrets) * std::sqrt(regrets.size()), 0),
          format_mean(BanditTrial::kLateRegret, 1)});
      row.push_back(has_published ? published->regret : format_mean(BanditTrial::kPointsUsed, 0));
      if (has_published) row.emplace_back(published->late_regret);
    }
    return table;
  }

  std::vector<ComparedMethod> methods_;  // The first is the selected one.
};

std::vector<Setting> declare_settings() {
  const auto make_instance_setting = [](const char* name, const char* label, const char* help,
                                        double low, double high) {
    return add_dependencies({"instance"}, make_auto_setting(name, label, help, low, high));
  };
  Setting seeds = make_seed_count_setting(8);
  seeds.help =
      "The number of seeds that the page's plots aggregate. The metrics are those of the first.";
  return {
      make_choice_setting("instance", "Instance", "Three linear bandits, and a linear MDP.",
                          {"paper", "trap", "hard", "mdp"}),
      add_dependencies(
          {"instance"},
          make_choice_setting(
              "method", "Method", "auto is ds-oful for a bandit, and cert-lsvi-ucb for the MDP.",
              {"auto", "oful", "ds-oful", "suplinucb", "lsvi-ucb", "cert-lsvi-ucb"})),
      make_seed_setting(),
      seeds,
      add_dependencies(
          {"instance"},
          make_choice_setting("show", "Show", "Runs at one ζ and Δ, or a diagram over both.",
                              {"runs", "phases"})),
      make_instance_setting("zeta", "Error ζ",
                            "The misspecification: the maximum error of the linear model.", 0, 1),
      make_instance_setting("gap", "Gap Δ", "The minimum suboptimality gap.", 0.001, 1),
      make_instance_setting(
          "threshold", "Threshold Γ",
          "DS-OFUL skips a sample whose width is below it. auto is proportional to Δ/√d.", 0, 10),
      make_instance_setting(
          "beta", "Radius β",
          "The factor on widths; in Cert-LSVI-UCB, γ. auto is tuned for each method.", 0, 1000),
      make_instance_setting("noise", "Noise", "The standard deviation of a reward.", 0, 100),
      make_instance_setting("rounds", "Rounds", "Or the MDP's episodes. Rounded down.", 1,
                            10'000'000),
      make_instance_setting("dimension", "Dimension", "Of paper or hard. Rounded down.", 2, 128),
      make_instance_setting("arms", "Arms", "Of paper or hard. Rounded down.", 2, 20'000),
      make_number_setting("mix", "Mix", "In hard, 0 is linear and 1 tells nothing of the best arm.",
                          1, 0, 1),
      make_integer_setting("row", "Row",
                           "The one row of the diagram to run, from the bottom. 0 runs all.", 0, 0,
                           20)};
}

}  // namespace

LabDescriptor make_select_descriptor() {
  return {.name = "select",
          .title = "Select",
          .guide =
              "Rewards are linear in the arms, but for an error ζ. More data shrinks the noise and "
              "not that error, so it can make a "
              "learner sure of a wrong answer. DS-OFUL skips every sample that it is already sure "
              "about. Watch its regret go flat.",
          .settings = declare_settings(),
          .presets = {{"paper", "The paper's table", {}},
                      {"trap", "A trap for OFUL", {{"instance", "trap"}}},
                      {"plane",
                       "Arms in a plane",
                       {{"dimension", "2"},
                        {"arms", "12"},
                        {"zeta", "0.05"},
                        {"gap", "0.2"},
                        {"noise", "0.2"},
                        {"beta", "1"},
                        {"rounds", "2000"}}},
                      {"phases",
                       "Phase diagram",
                       {{"show", "phases"}, {"noise", "0.1"}, {"beta", "0.5"}}},
                      {"trap-phases",
                       "The trap's diagram",
                       {{"instance", "trap"}, {"show", "phases"}, {"beta", "3"}}},
                      {"hard", "The lower bound", {{"instance", "hard"}}},
                      {"mdp", "A misspecified MDP", {{"instance", "mdp"}}}},
          .create = [](Record record, const LabContext& context) -> std::unique_ptr<Lab> {
            if (record.settings.get_string("show") == "phases")
              return make_phase_diagram(std::move(record), context);
            return std::make_unique<DataSelectionLab>(std::move(record), context);
          },
          .inputs = {"job"}};
}

}  // namespace unfog
