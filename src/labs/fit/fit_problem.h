// Converts a user-supplied table to a regression problem.
#pragma once

#include <Eigen/Core>
#include <functional>
#include <string>
#include <vector>

#include "core/user_data.h"

namespace unfog {

struct FitProblem {
  std::string target_name;
  std::vector<std::string> input_names;
  std::vector<std::string> text_columns;  // Excluded from the inputs.
  Eigen::MatrixXd x;                      // Shape (inputs, examples).
  Eigen::VectorXd y;
  int incomplete_row_count = 0;

  // With an episode column, `y` is the change in the target between consecutive rows of an episode.
  std::string episode_column_name;
  // Index of the target in `input_names`, or -1 without an episode column.
  int target_input_index = -1;
  // For each example, the index of its predecessor in the episode, or -1.
  std::vector<int> previous_examples;

  [[nodiscard]] bool predicts_change() const { return target_input_index >= 0; }
};

// An empty `target_name` selects the last numeric column. An empty `episode_name` selects the
// column named "episode" if its labels repeat; "none" disables episodes. Names match
// case-insensitively where that is unambiguous. Throws InputError.
FitProblem make_fit_problem(const Table& table, const std::string& target_name,
                            const std::string& episode_name);

// Rolls `predict_change` out along each episode: the target input is the previous prediction, and
// the other inputs are as recorded. Returns the RMSE divided by the target's standard deviation, or
// infinity if a prediction is not finite.
double compute_rollout_error(const FitProblem& problem,
                             const std::function<double(const Eigen::VectorXd&)>& predict_change);

}  // namespace unfog
