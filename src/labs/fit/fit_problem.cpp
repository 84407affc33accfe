#include "labs/fit/fit_problem.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "core/error.h"

namespace unfog {
namespace {

constexpr int kMinExampleCount = 3;

// Returns the index of the column `name`, or -1 if there is none.
int find_column(const Table& table, const std::string& name) {
  const auto matches_ignoring_case = [&](std::string_view other) {
    // NumPy writes its header as a comment.
    if (other.starts_with("# ")) other.remove_prefix(2);
    return std::ranges::equal(name, other, [](unsigned char a, unsigned char b) {
      return std::tolower(a) == std::tolower(b);
    });
  };
  auto match = std::ranges::find(table.names, name);
  if (match == table.names.end() && std::ranges::count_if(table.names, matches_ignoring_case) == 1)
    match = std::ranges::find_if(table.names, matches_ignoring_case);
  return match == table.names.end() ? -1 : static_cast<int>(match - table.names.begin());
}

int require_column(const Table& table, const std::string& name) {
  const int column = find_column(table, name);
  if (column < 0) {
    throw InputError(ErrorCode::kUnknownName, "The table has no column " + quote_text(name) +
                                                  " with values; expected one of " +
                                                  join_names(table.names, quote_text) + ".");
  }
  return column;
}

// Returns the index of the episode column, or -1. If `name` is empty, a column named "episode" is
// used only if one of its labels repeats.
int find_episode_column(const Table& table, const std::string& name) {
  if (name == "none") return -1;
  if (!name.empty()) return require_column(table, name);
  const int column = find_column(table, "episode");
  if (column < 0) return -1;
  std::set<double> seen_labels;
  for (const double label : table.values.col(column)) {
    if (!std::isnan(label) && !seen_labels.insert(label).second) return column;
  }
  return -1;
}

// Returns whether each row is finite in all `columns`, and in `episode_column` unless that is -1.
std::vector<bool> find_complete_rows(const Table& table, std::vector<int> columns,
                                     int episode_column) {
  if (episode_column >= 0) columns.push_back(episode_column);
  Eigen::ArrayX<bool> is_finite = Eigen::ArrayX<bool>::Constant(table.values.rows(), true);
  for (const int column : columns)
    is_finite = is_finite && table.values.col(column).array().isFinite();
  return {is_finite.begin(), is_finite.end()};
}

// Returns `requested_column`, or the last of `numeric_columns` if it is -1.
int select_target_column(const Table& table, const std::vector<int>& numeric_columns,
                         int requested_column) {
  if (requested_column < 0) {
    if (!numeric_columns.empty()) return numeric_columns.back();
    throw InputError(ErrorCode::kInvalidData,
                     "The table has no column of numbers to use as `target`.");
  }
  if (std::ranges::contains(numeric_columns, requested_column)) return requested_column;
  throw InputError(ErrorCode::kInvalidSetting,
                   "Setting `target` is " + quote_text(table.names[requested_column]) +
                       "; expected a column of numbers other than the episode column.");
}

// For each example, the table row of its inputs and the table row of its target.
struct RowPairs {
  std::vector<Eigen::Index> input_rows, target_rows;
};

// Pairs consecutive rows of each episode. An incomplete row splits its episode, so that no example
// spans two time steps.
RowPairs pair_rows(const Table& table, const std::vector<bool>& is_complete, int episode_column,
                   std::vector<int>& previous_examples) {
  struct EpisodeTail {
    Eigen::Index row;
    int example_index;  // The example whose target row is `row`, or -1.
  };
  RowPairs row_pairs;
  std::map<double, EpisodeTail> episode_tails;
  for (Eigen::Index row = 0; row < table.values.rows(); ++row) {
    const double label = table.values(row, episode_column);
    if (std::isnan(label)) {
      episode_tails.clear();
    } else if (!is_complete[row]) {
      episode_tails.erase(label);
    } else if (const auto [tail, inserted] = episode_tails.try_emplace(label, EpisodeTail{row, -1});
               !inserted) {
      previous_examples.push_back(tail->second.example_index);
      row_pairs.input_rows.push_back(tail->second.row);
      row_pairs.target_rows.push_back(row);
      tail->second = {row, static_cast<int>(previous_examples.size()) - 1};
    }
  }
  return row_pairs;
}

}  // namespace

FitProblem make_fit_problem(const Table& table, const std::string& target_name,
                            const std::string& episode_name) {
  FitProblem problem;
  int episode_column = find_episode_column(table, episode_name);
  const int requested_target = target_name.empty() ? -1 : require_column(table, target_name);
  if (episode_column == requested_target && episode_name.empty()) episode_column = -1;
  std::vector<int> columns;
  for (int column = 0; column < std::ssize(table.names); ++column) {
    if (column == episode_column) continue;
    table.is_text[column] ? problem.text_columns.push_back(table.names[column])
                          : columns.push_back(column);
  }
  const int target = select_target_column(table, columns, requested_target);
  problem.target_name = table.names[target];

  const std::vector<bool> is_complete = find_complete_rows(table, columns, episode_column);
  problem.incomplete_row_count = static_cast<int>(std::ranges::count(is_complete, false));

  RowPairs row_pairs;
  if (episode_column >= 0) {
    problem.episode_column_name = table.names[episode_column];
    problem.target_input_index =
        static_cast<int>(std::ranges::find(columns, target) - columns.begin());
    row_pairs = pair_rows(table, is_complete, episode_column, problem.previous_examples);
    problem.y = table.values.col(target)(row_pairs.target_rows) -
                table.values.col(target)(row_pairs.input_rows);
  } else {
    std::erase(columns, target);
    for (Eigen::Index row = 0; row < table.values.rows(); ++row) {
      if (is_complete[row]) row_pairs.input_rows.push_back(row);
    }
    problem.y = table.values.col(target)(row_pairs.input_rows);
  }
  if (columns.empty()) {
    throw InputError(ErrorCode::kInvalidData,
                     "The table has no column of numbers besides the target " +
                         quote_text(problem.target_name) + "; expected at least 1 input.");
  }
  if (problem.y.size() < kMinExampleCount) {
    throw InputError(
        ErrorCode::kInvalidData,
        "A fit needs at least " + std::to_string(kMinExampleCount) +
            (episode_column < 0 ? " rows with no missing values" : " steps within episodes") +
            "; the table has " + std::to_string(problem.y.size()) + ".");
  }
  problem.input_names.reserve(columns.size());
  for (const int column : columns) problem.input_names.push_back(table.names[column]);
  problem.x = table.values(row_pairs.input_rows, columns).transpose();
  return problem;
}

double compute_rollout_error(const FitProblem& problem,
                             const std::function<double(const Eigen::VectorXd&)>& predict_change) {
  constexpr Eigen::Index kMaxRolloutSteps = 20000;
  const Eigen::Index step_count = std::min(kMaxRolloutSteps, problem.y.size());
  const Eigen::ArrayXd actual =
      problem.x.row(problem.target_input_index).head(step_count).transpose() +
      problem.y.head(step_count);
  Eigen::ArrayXd predicted(step_count);
  for (Eigen::Index i = 0; i < step_count; ++i) {
    Eigen::VectorXd inputs = problem.x.col(i);
    if (problem.previous_examples[i] >= 0)
      inputs[problem.target_input_index] = predicted[problem.previous_examples[i]];
    predicted[i] = inputs[problem.target_input_index] + predict_change(inputs);
  }
  const double residual_norm = (predicted - actual).matrix().stableNorm();
  const double error =
      residual_norm == 0 ? 0 : residual_norm / (actual - actual.mean()).matrix().stableNorm();
  return predicted.allFinite() ? error : std::numeric_limits<double>::infinity();
}

}  // namespace unfog
