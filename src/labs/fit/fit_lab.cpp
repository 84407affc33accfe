#include "labs/fit/fit_lab.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/string_utils.h"
#include "labs/common/command.h"
#include "labs/fit/fit_problem.h"
#include "math/top_k.h"
#include "symbolic/expression_printer.h"
#include "symbolic/options.h"

namespace unfog {
namespace {

// Rollout RMSE, in target standard deviations, at which a formula counts as divergent.
constexpr double kMaxRolloutError = 10;
constexpr Eigen::Index kMaxScatterPoints = 400;
constexpr std::size_t kMaxColumnCount = 100;

enum class FitCommand : std::uint8_t { kStop };
constexpr std::array<CommandName<FitCommand>, 1> kFitCommands{{{FitCommand::kStop, "stop"}}};

struct FitConfig {
  std::string target_name;
  std::string episode_name;
  symbolic::SearchOptions search_options;
  std::int64_t max_evaluations = 0;
};

FitConfig parse_fit_config(const Settings& settings) {
  return {.target_name = settings.get_string("target"),
          .episode_name = settings.get_string("episode"),
          .search_options = symbolic::parse_search_options(settings.get_string("operators"),
                                                           settings.get_int64("seed")),
          .max_evaluations = settings.get_int64("evaluations")};
}

Control make_file_picker(const std::string& label) { return {.label = label, .action = "table"}; }

// Returns the ascending indices of the `front` entries that reduce the error by the largest
// factors.
std::vector<int> select_knee_indices(const std::vector<symbolic::ScoredFormula>& front) {
  constexpr int kMaxListedFormulas = 8;
  std::vector<double> error_ratios;
  error_ratios.reserve(front.size());
  double previous_error = 1;
  for (const symbolic::ScoredFormula& formula : front)
    error_ratios.push_back(std::exchange(previous_error, formula.normalized_mse) /
                           (formula.normalized_mse + 1e-300));
  std::vector<int> indices = find_top_k(error_ratios, kMaxListedFormulas);
  std::ranges::sort(indices);
  return indices;
}

// The Fit lab before a table is loaded.
class EmptyFitLab final : public Lab {
 public:
  explicit EmptyFitLab(Record record) : record_(std::move(record)) {}

  [[nodiscard]] bool is_busy() const override { return false; }
  float step() override { return 0; }
  [[nodiscard]] const Record& get_record() const override { return record_; }
  [[nodiscard]] Json get_metrics() const override { return Json::object(); }
  [[nodiscard]] std::uint64_t compute_digest() const override { return 0; }

  [[nodiscard]] View build_view() const override {
    return {.status = "Waiting for a table.",
            .headline = "Find a formula in your own data",
            .note =
                "Drop a CSV file anywhere on this page. It needs a row of column names above rows "
                "of numbers. The file stays on this machine, and is not saved or put in the link.",
            .controls = {{"",
                          {make_file_picker("Choose a CSV file"),
                           {.label = "Try an example", .action = "example"}}}},
            .sheets = {{"What a file looks like",
                        "Commas, semicolons or tabs will do. It looks for the last column as a "
                        "formula of the rest, until you pick another.",
                        {{"length", "gravity", "period"},
                         {"0.5", "9.81", "1.4185"},
                         {"1.2", "9.81", "2.1975"},
                         {"1.2", "1.62", "5.4077"}}}}};
  }

 private:
  Record record_;
};

class FitLab final : public Lab, public CommandHandler {
 public:
  FitLab(Record record, const Table& table)
      : record_(std::move(record)),
        config_(parse_fit_config(record_.settings)),
        problem_(make_fit_problem(table, config_.target_name, config_.episode_name)),
        search_(config_.search_options) {
    for (std::size_t column = 0; column < table.names.size(); ++column) {
      if (!table.is_text[column] && table.names[column] != problem_.episode_column_name)
        target_names_.push_back(table.names[column]);
    }
    search_.set_data(problem_.x.transpose(), problem_.y);
  }

  [[nodiscard]] bool is_busy() const override {
    return !is_stopped_ && !search_.is_solved() &&
           search_.get_evaluation_count() < config_.max_evaluations;
  }

  float step() override {
    if (is_busy()) search_.step();
    return kMinDisplaySeconds;
  }

  void handle_command(const std::string& name, const std::string& /*value*/) override {
    if (parse_command(kFitCommands, name) == FitCommand::kStop) is_stopped_ = true;
  }

  [[nodiscard]] const Record& get_record() const override { return record_; }

  [[nodiscard]] View build_view() const override {
    const symbolic::ScoredFormula best = select_best_formula();
    View view{.tally =
                  format_count(problem_.y.size(), problem_.predicts_change() ? "step" : "row")};
    view.headline = (is_busy() ? "Searching for " : "A formula for ") + describe_target();
    view.status = is_busy() ? view.headline : view.headline + ": " + format_formula(best);
    view.note = is_busy() ? "The best formula so far is below."
                          : "The noise that no formula would explain is about " +
                                format_significant(search_.estimate_noise_stddev(), 2) + ".";
    if (is_stopped_)
      view.note +=
          " Stopped after " + format_count(search_.get_evaluation_count(), "evaluation") + ".";
    if (problem_.incomplete_row_count > 0)
      view.note +=
          " Left out for gaps: " + format_count(problem_.incomplete_row_count, "row") + ".";
    if (!problem_.text_columns.empty())
      view.note += " Left out as text: " + join_names(problem_.text_columns, quote_text) + ".";
    if (is_busy())
      view.progress = static_cast<float>(search_.get_evaluation_count()) /
                      static_cast<float>(config_.max_evaluations);

    view.controls = {
        {"",
         {make_file_picker("Choose another file"),
          {"Stop", "nudge", get_command_name(kFitCommands, FitCommand::kStop), "", is_busy()}}},
        {.title = "Target"}};
    for (const std::string& name : target_names_)
      view.controls[1].controls.push_back(
          {name, "set", "target", name, true, name == problem_.target_name});
    view.formulas = {{"The best trade of error against size", {build_formula_view(best)}},
                     {.title = "The front: where a larger formula gains most"}};
    for (const int index : select_knee_indices(search_.get_pareto_front()))
      view.formulas[1].formulas.push_back(build_formula_view(search_.get_pareto_front()[index]));
    view.plots = {build_prediction_plot(best), build_pareto_plot()};
    return view;
  }

  [[nodiscard]] Json get_metrics() const override {
    const symbolic::ScoredFormula best = select_best_formula();
    Json metrics{{"target", problem_.target_name},
                 {"predicts", problem_.predicts_change() ? "change" : "value"},
                 {"inputs", problem_.input_names}};
    metrics.update(formula_to_json(best));
    metrics.update(
        {{"latex", symbolic::to_latex(best.expression, problem_.input_names)},
         {"c", symbolic::to_c(best.expression)},
         {"noise", search_.estimate_noise_stddev()},
         {"rollout_error",
          problem_.predicts_change() ? Json(compute_formula_rollout_error(best)) : Json()},
         {"rows", problem_.y.size()},
         {"rows_with_gaps", problem_.incomplete_row_count},
         {"text_columns", problem_.text_columns},
         {"evaluations", search_.get_evaluation_count()}});
    for (const symbolic::ScoredFormula& formula : search_.get_pareto_front())
      metrics["front"].push_back(formula_to_json(formula));
    return metrics;
  }

  [[nodiscard]] std::uint64_t compute_digest() const override {
    Hash hash;
    for (const symbolic::ScoredFormula& formula : search_.get_pareto_front())
      formula.expression.add_to_hash(hash);
    return hash.get_value();
  }

 private:
  [[nodiscard]] std::string describe_target() const {
    return (problem_.predicts_change() ? "the change in " : "") + problem_.target_name;
  }
  [[nodiscard]] std::string format_formula(const symbolic::ScoredFormula& formula) const {
    return symbolic::to_text(formula.expression, problem_.input_names);
  }

  [[nodiscard]] double compute_formula_rollout_error(const symbolic::ScoredFormula& formula) const {
    return compute_rollout_error(
        problem_, [&](const Eigen::VectorXd& inputs) { return formula.expression(inputs); });
  }

  // Returns the formula of minimum description length among those whose rollout does not diverge.
  [[nodiscard]] symbolic::ScoredFormula select_best_formula() const {
    if (!problem_.predicts_change() || is_busy()) return search_.get_best_formula();
    std::vector<symbolic::ScoredFormula> front = search_.get_pareto_front();
    std::ranges::stable_sort(front, {}, &symbolic::ScoredFormula::description_length);
    const auto stable = std::ranges::find_if(front, [&](const symbolic::ScoredFormula& formula) {
      return compute_formula_rollout_error(formula) < kMaxRolloutError;
    });
    return stable == front.end() ? search_.get_best_formula() : *stable;
  }

  [[nodiscard]] Json formula_to_json(const symbolic::ScoredFormula& formula) const {
    return {{"formula", format_formula(formula)},
            {"python", symbolic::to_python(formula.expression)},
            {"size", formula.node_count},
            {"error", formula.normalized_mse},
            {"rms_error", formula.rmse}};
  }

  [[nodiscard]] Formula build_formula_view(const symbolic::ScoredFormula& formula) const {
    const std::string latex = symbolic::to_latex(formula.expression, problem_.input_names);
    const std::string left_hand_side = symbolic::to_latex(symbolic::Expression::make_variable(0),
                                                          std::array{problem_.target_name});
    std::string variable_legend;  // Exported code refers to inputs by index.
    for (const int input : formula.expression.get_variables()) {
      variable_legend += (variable_legend.empty() ? "" : ", ") +
                         ("x[" + std::to_string(input) + "] = ") +
                         quote_text(problem_.input_names[input]);
    }
    const auto make_comment = [&](const char* prefix) {
      return variable_legend.empty() ? variable_legend : prefix + variable_legend;
    };
    return {
        .latex = (problem_.predicts_change() ? "\\Delta " : "") + left_hand_side + " = " + latex,
        .text = format_formula(formula),
        .note = "size " + std::to_string(formula.node_count) +
                ", 1 − R² = " + format_significant(formula.normalized_mse, 2),
        .controls = {
            {"LaTeX", "copy", "", latex},
            {"Python", "copy", "", symbolic::to_python(formula.expression) + make_comment("  # ")},
            {"C", "copy", "", symbolic::to_c(formula.expression) + make_comment("  // ")}}};
  }

  [[nodiscard]] Plot build_prediction_plot(const symbolic::ScoredFormula& formula) const {
    const auto target_range = std::vector{static_cast<float>(problem_.y.minCoeff()),
                                          static_cast<float>(problem_.y.maxCoeff())};
    Series scatter{.name = "Rows", .colour = "left", .dots = true};
    const Eigen::Index point_count = std::min(kMaxScatterPoints, problem_.y.size());
    for (Eigen::Index i = 0; i < point_count; ++i) {
      const Eigen::Index row = static_cast<std::int64_t>(i) * problem_.y.size() / point_count;
      scatter.x.push_back(static_cast<float>(problem_.y[row]));
      scatter.y.push_back(static_cast<float>(formula.expression(problem_.x.col(row))));
    }
    return {.title = "The fit",
            .x_label = "In the table: " + describe_target(),
            .y_label = "By the formula",
            .series = {{"A perfect fit", "faint", target_range, target_range}, scatter}};
  }

  [[nodiscard]] Plot build_pareto_plot() const {
    Series series{.name = "The front", .colour = "agent"};
    for (const symbolic::ScoredFormula& formula : search_.get_pareto_front()) {
      series.x.push_back(static_cast<float>(formula.node_count));
      series.y.push_back(static_cast<float>(formula.normalized_mse));
    }
    return {.title = "Error against size",
            .x_label = "Size",
            .y_label = "1 − R²",
            .logarithmic = true,
            .series = {series}};
  }

  Record record_;
  FitConfig config_;
  FitProblem problem_;
  symbolic::Search search_;
  std::vector<std::string> target_names_;
  bool is_stopped_ = false;
};

std::unique_ptr<Lab> create_lab(Record record, const LabContext& context) {
  require_no_events(record);
  if (context.table && context.table->names.size() > kMaxColumnCount) {
    throw InputError(ErrorCode::kLimitExceeded, "The table has " +
                                                    std::to_string(context.table->names.size()) +
                                                    " columns, which exceeds the limit of " +
                                                    std::to_string(kMaxColumnCount) + " columns.");
  }
  if (context.table) return std::make_unique<FitLab>(std::move(record), *context.table);
  if (!context.is_interactive)
    throw InputError(ErrorCode::kInvalidRequest,
                     "Fit needs a table: use unfog fit DATA.csv --target COLUMN.");
  return std::make_unique<EmptyFitLab>(std::move(record));
}

}  // namespace

LabDescriptor make_fit_descriptor() {
  return {
      .name = "fit",
      .title = "Fit your data",
      .guide =
          "The search that writes Discover's equations works on any table. Look for a sharp drop "
          "in the front: that formula is likely the law, and larger ones fit noise. With a column "
          "named episode, it predicts the target's change from each row to the next.",
      .settings = {make_text_setting("target", "Target",
                                     "The column to predict. If empty, the last."),
                   make_text_setting(
                       "episode", "Episode column",
                       "Groups rows into episodes, to fit dynamics. If empty, a column named "
                       "episode. With none, rows are independent."),
                   symbolic::make_operators_setting(),
                   {.name = "evaluations",
                    .label = "Evaluations",
                    .help = "The evaluation budget. The search stops sooner if it converges.",
                    .default_value = std::int64_t{10'000'000},
                    .high = 1e15},
                   make_seed_setting()},
      .create = create_lab,
      .inputs = {"table"}};
}

}  // namespace unfog
