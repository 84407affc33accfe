#include <nlohmann/json.hpp>

#include "core/string_utils.h"
#include "labs/common/comparison_lab.h"
#include "labs/select/bandit_trial.h"
#include "labs/select/select_lab.h"

namespace unfog {
namespace {

constexpr int kGridSize = 20;
constexpr float kMaxGap = 0.4F;

// The seed index of a trial is the index of its cell, in row-major order from `first_row_`.
class PhaseDiagramLab final : public ComparisonLab {
 public:
  PhaseDiagramLab(Record record, const LabContext& context)
      : ComparisonLab(std::move(record), context),
        config_(get_record().settings),
        methods_{config_.method == "oful" ? "ds-oful" : config_.method, "oful"} {
    if (config_.instance != "paper" && config_.instance != "trap") {
      throw InputError(ErrorCode::kInvalidSetting,
                       "The setting instance is " + config_.instance +
                           "; for a phase diagram, expected paper or trap.");
    }
    if (const int row = get_record().settings.get_int("row"); row > 0) {
      first_row_ = row - 1;
      row_count_ = 1;
    }
    const auto create_trial = [this](int method_index, int cell) {
      constexpr int kMaxRoundsPerStep = 100'000;
      return std::make_unique<BanditTrial>(make_cell_config(method_index, cell),
                                           1 + config_.round_count / kMaxRoundsPerStep);
    };
    start(get_record().settings, {.method_count = 2,
                                  .seed_count = row_count_ * kGridSize,
                                  .create_trial = create_trial,
                                  .trial_seconds = config_.estimate_trial_seconds()});
  }

 private:
  void populate_view(View& view) const override {
    view.tally =
        format_progress(std::ssize(collect_metric(1, BanditTrial::kLateMistakeRate)) / kGridSize,
                        row_count_, "row");
    view.headline = "Where learning fails";
    view.note =
        "Each cell is one run. Yellow ones end on a wrong arm, and blue ones on the best. "
        "Above the line learning can fail, but it need not.";
    view.stage = {build_scene(0), build_scene(1)};
  }

  [[nodiscard]] Json compute_metrics() const override {
    Json metrics;
    for (const int method_index : {0, 1}) {
      const std::string& method = methods_[method_index];
      std::array<double, 2> cell_counts{};  // Below and above the line.
      std::array<double, 2> failure_counts{};
      for (int cell = 0;
           const double rate : collect_metric(method_index, BanditTrial::kLateMistakeRate)) {
        metrics["curves"][method][cell / kGridSize].push_back(rate);
        const int side = get_zeta(cell) * std::sqrt(config_.dimension) > get_gap(cell) ? 1 : 0;
        ++cell_counts[side];
        failure_counts[side] += rate > 0.5 ? 1 : 0;
        ++cell;
      }
      metrics["failed_below"][method] = failure_counts[0] / std::max(1.0, cell_counts[0]);
      metrics["failed_above"][method] = failure_counts[1] / std::max(1.0, cell_counts[1]);
    }
    return metrics;
  }

  // The line reaches the right edge a third of the way up.
  [[nodiscard]] double get_max_zeta() const {
    return std::min(1.0, 3 * kMaxGap / std::sqrt(config_.dimension));
  }
  [[nodiscard]] int get_row(int cell) const { return first_row_ + cell / kGridSize; }
  [[nodiscard]] double get_zeta(int cell) const {
    return get_max_zeta() * (get_row(cell) + 0.5) / kGridSize;
  }
  static double get_gap(int cell) { return kMaxGap * (cell % kGridSize + 0.5) / kGridSize; }

  [[nodiscard]] BanditConfig make_cell_config(int method_index, int cell) const {
    BanditConfig config(get_record().settings, {{"zeta", format_setting_value(get_zeta(cell))},
                                                {"gap", format_setting_value(get_gap(cell))},
                                                {"method", methods_[method_index]}});
    config.seed = (config.seed * kGridSize + first_row_) * kGridSize + cell;
    return config;
  }

  // A cell is a unit square.
  [[nodiscard]] Scene build_scene(int method_index) const {
    constexpr float kEnd = kGridSize;
    const auto line_end =
        static_cast<float>(kGridSize * kMaxGap / std::sqrt(config_.dimension) / get_max_zeta());
    const std::string title = get_first_trial<BanditTrial>(method_index).get_config().get_title();
    Scene scene{
        .title = title.substr(0, title.find(',')),
        .caption =
            "The line is √d·ζ = Δ. Pale blue is 5% to 50% of mistakes in the last 1,000 rounds.",
        .ground = "card",
        .scenery = {{"box", "fog", {{0, 0}, {kEnd, kEnd}}},
                    {"tiles", "cold", {}, 0.5F},
                    {"tiles", "left", {}, 0.5F},
                    {"tiles", "hot", {}, 0.5F},
                    {"line", "tyre", {{0, 0}, {kEnd, line_end}}, 0.3F},
                    {"line", "marking", {{0, 0}, {kEnd, line_end}}, 0.15F}},
        .camera = {{-4, -1.5F, kEnd + 1, kEnd}},
        .framed = true,
        .labels = {{"0", {-0.1F, -0.1F}, {1, 0}},
                   {"Gap Δ", {kEnd / 2, -0.1F}, {0.5F, 0}},
                   {format_significant(kMaxGap, 2), {kEnd, -0.1F}, {0.5F, 0}},
                   {"Error ζ", {-0.1F, kEnd / 2}, {1, 0.5F}},
                   {format_significant(get_max_zeta(), 2), {-0.1F, kEnd}, {1, 0}}}};
    for (int cell = 0; cell < row_count_ * kGridSize; ++cell) {
      const TrialResult* result = find_result(method_index, cell);
      if (result == nullptr) continue;
      const double rate = result->metrics[BanditTrial::kLateMistakeRate];
      Shape& tiles =
          scene.scenery[1 + static_cast<int>(rate > 0.05) + static_cast<int>(rate > 0.5)];
      tiles.points.push_back(
          {static_cast<float>(cell % kGridSize) + 0.5F, static_cast<float>(get_row(cell)) + 0.5F});
    }
    return scene;
  }

  BanditConfig config_;
  std::array<std::string, 2> methods_;
  int first_row_ = 0, row_count_ = kGridSize;
};

}  // namespace

std::unique_ptr<Lab> make_phase_diagram(Record record, const LabContext& context) {
  return std::make_unique<PhaseDiagramLab>(std::move(record), context);
}

}  // namespace unfog
