#include "labs/common/lecture_labs.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/string_utils.h"
#include "labs/common/comparison_lab.h"

namespace unfog {
namespace {

constexpr int kSweepSeedCount = 3;

// Moves the method `name` to the front.
void select_method(std::vector<MethodInfo>& methods, const std::string& name) {
  if (name == "auto") return;
  const auto selected = std::ranges::find(methods, name, &MethodInfo::name);
  if (selected == methods.end()) {
    throw InputError(ErrorCode::kInvalidSetting,
                     "The setting method is " + name + "; with these settings, expected one of " +
                         join_names(methods, [](const MethodInfo& method) { return method.name; }) +
                         ".");
  }
  std::rotate(methods.begin(), selected, selected + 1);
}

// The mean of the finite values, followed by their count if others are undefined.
std::string format_mean(const std::vector<double>& values) {
  double total = 0;
  int count = 0;
  for (const double value : values) {
    total += std::isfinite(value) ? value : 0;
    count += static_cast<int>(std::isfinite(value));
  }
  if (count == 0) return "-";
  const double mean = total / count;
  return format_fixed(mean, std::fabs(mean) < 100 ? 2 : 0) +
         (count < std::ssize(values) ? " (" + std::to_string(count) + ")" : "");
}

class LectureLab final : public ComparisonLab, public CommandHandler {
 public:
  LectureLab(Record record, const LabContext& context, LectureSpecFactory make_spec)
      : ComparisonLab(std::move(record), context), make_spec_(make_spec) {
    restart(get_record().settings);
  }

  void handle_command(const std::string& name, const std::string& value) override {
    if (!spec_.on_command) {
      throw InputError(ErrorCode::kInvalidCommand,
                       "This lab has no control " + quote_text(name) + "; it takes no commands.");
    }
    Settings settings = get_record().settings;
    settings.assign(spec_.on_command(name, value));
    if (settings != get_record().settings) restart(settings);
  }

 private:
  void restart(const Settings& settings) {
    LectureSpec spec = make_spec_(settings);
    select_method(spec.methods, settings.get_string("method"));
    auto seed_count = static_cast<int>(settings.get_double_or("seeds", spec.default_seed_count));
    if (!needs_display_trials()) {
      spec.methods.resize(1);
      spec.sweep_sizes.clear();
      seed_count = 1;
    }
    std::vector<TrialFactory> sweep_factories;
    sweep_factories.reserve(spec.sweep_sizes.size());
    for (const int size : spec.sweep_sizes) {
      Settings sweep_settings = settings;
      sweep_settings.assign({{"size", std::to_string(size)}});
      sweep_factories.push_back(make_spec_(sweep_settings).create_trial);
    }
    const std::int64_t seed = settings.get_int64("seed");
    const auto create_trial = [=](int method_index, int seed_index) {
      const char* method = spec.methods[method_index].name;
      const int sweep_index = seed_index - seed_count;
      if (sweep_index < 0) return spec.create_trial(method, seed + seed_index);
      return sweep_factories[sweep_index / kSweepSeedCount](method,
                                                            seed + sweep_index % kSweepSeedCount);
    };
    start(settings, {.method_count = static_cast<int>(spec.methods.size()),
                     .seed_count = seed_count,
                     .sweep_count = kSweepSeedCount * static_cast<int>(spec.sweep_sizes.size()),
                     .create_trial = create_trial,
                     .trial_seconds = spec.trial_seconds,
                     .display_seconds = spec.display_seconds,
                     .runs_first_seed_on_open = needs_display_trials() && spec.display_seconds == 0,
                     .can_pause_within_trial = true});
    spec_ = std::move(spec);
    seed_count_ = seed_count;
  }

  void populate_view(View& view) const override {
    view.headline = spec_.headline;
    view.note = spec_.note;
    view.plots = spec_.plots;
    get_first_trial().populate_view(view);
    std::vector<Plot> sweep_plots = spec_.sweep_plots;
    for (int i = 0; i < std::ssize(spec_.methods); ++i) {
      const char* title = spec_.methods[i].title;
      const char* color = kSeriesColors[i];
      if (i < spec_.scene_count)
        view.stage.emplace_back(get_first_trial(i).build_scene(color)).title = title;
      for (int plot = 0; plot < std::ssize(spec_.plots); ++plot) {
        const std::vector<Curve> curves = collect_curves(i, plot);
        view.plots[plot].series.push_back(
            curves.empty() ? make_line_series(title, color, get_first_trial(i).curves[plot])
                           : make_mean_series(title, color, summarize_curves(curves)));
      }
      for (int plot = 0; plot < std::ssize(sweep_plots); ++plot)
        sweep_plots[plot].series.push_back(
            make_median_series(title, color, collect_sweep(i, plot)));
    }
    view.plots.insert(view.plots.end(), sweep_plots.begin(), sweep_plots.end());
    view.sheets.push_back(build_results_table());
    if (spec_.extend_view) spec_.extend_view(view);
  }

  [[nodiscard]] Json compute_metrics() const override {
    Json metrics{{"method", spec_.methods[0].name}};
    for (const auto& [name, title, value] : get_first_trial().get_metrics())
      metrics[name] = std::isfinite(value) ? Json(value) : Json();
    return metrics;
  }

  // One curve per sweep seed, over the sizes that all of those seeds have finished.
  [[nodiscard]] std::array<Curve, kSweepSeedCount> collect_sweep(int method_index,
                                                                 int metric_index) const {
    std::array<Curve, kSweepSeedCount> curves;
    int seed_index = seed_count_;
    for (const int size : spec_.sweep_sizes) {
      std::array<const TrialResult*, kSweepSeedCount> results{};
      for (const TrialResult*& result : results) result = find_result(method_index, seed_index++);
      if (std::ranges::contains(results, nullptr)) continue;
      for (int i = 0; i < kSweepSeedCount; ++i) {
        const double value = results[i]->metrics[metric_index];
        curves[i].add(size, std::isfinite(value) ? value : spec_.missing_value);
      }
    }
    return curves;
  }

  [[nodiscard]] TableView build_results_table() const {
    TableView table{
        "Results",
        "Means over the seeds so far. Where only some seeds have a value, their number follows.",
        {{"Method"}}};
    for (const MethodInfo& method : spec_.methods) table.rows.emplace_back(1, method.title);
    for (int metric_index = 0; const Metric& metric : get_first_trial().get_metrics()) {
      table.rows[0].emplace_back(metric.title);
      for (int i = 0; i < std::ssize(spec_.methods); ++i)
        table.rows[i + 1].push_back(format_mean(collect_metric(i, metric_index)));
      ++metric_index;
    }
    return table;
  }

  LectureSpecFactory make_spec_;
  LectureSpec spec_;  // Its first method is the selected one.
  int seed_count_ = 1;
};

}  // namespace

LabDescriptor make_lecture_lab(LabDescriptor lab, std::vector<std::string> methods,
                               LectureSpecFactory make_spec) {
  methods.insert(methods.begin(), "auto");
  lab.family = "Lectures";
  lab.inputs = {"job"};
  lab.settings.push_back(add_dependencies(
      {"problem"}, make_choice_setting("method", "Method",
                                       "The method whose metrics are reported. auto is the first "
                                       "that supports the other settings.",
                                       methods)));
  lab.settings.push_back(make_seed_setting());
  lab.settings.push_back(make_auto_setting(
      "seeds", "Seeds",
      "The number of seeds that the page's plots aggregate. The metrics are those of the first.", 1,
      1000));
  lab.create = [make_spec](Record record, const LabContext& context) {
    return std::make_unique<LectureLab>(std::move(record), context, make_spec);
  };
  return lab;
}

}  // namespace unfog
