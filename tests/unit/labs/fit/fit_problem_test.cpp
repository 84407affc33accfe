#include "labs/fit/fit_problem.h"

#include <cmath>
#include <limits>

#include "support/test_support.h"

namespace unfog {
namespace {

constexpr double kMissingCell = std::numeric_limits<double>::quiet_NaN();

TEST(FitProblemTest, ExcludesIncompleteRowsAndTextColumns) {
  const Table table{
      {"id", "Flow", "y"},
      {true, false, false},
      Eigen::MatrixXd{
          {0, 1, 2}, {1, kMissingCell, 3}, {kMissingCell, 4, 5}, {2, 6, 7}, {3, 8, kMissingCell}}};
  const FitProblem problem = make_fit_problem(table, "flow", "");
  EXPECT_EQ(problem.target_name, "Flow");
  EXPECT_THAT(problem.input_names, testing::ElementsAre("y"));
  EXPECT_THAT(problem.text_columns, testing::ElementsAre("id"));
  EXPECT_EQ(problem.incomplete_row_count, 2);
  EXPECT_EQ(problem.y, Eigen::Vector3d(1, 4, 6));
  EXPECT_EQ(problem.x, Eigen::RowVector3d(2, 5, 7));
  EXPECT_THAT(
      [&] { make_fit_problem(table, "z", ""); },
      throws_input_error(R"(no column "z" with values; expected one of "id", "Flow", "y")"));
  EXPECT_THAT([&] { make_fit_problem(table, "id", ""); },
              throws_input_error(R"(`target` is "id"; expected a column of numbers)"));
}

TEST(FitProblemTest, PairsOnlyConsecutiveCompleteRowsOfAnEpisode) {
  const Table table{
      {"Episode", "x"},
      {false, false},
      Eigen::MatrixXd{
          {1, 1}, {2, 100}, {1, 2}, {1, 4}, {2, 200}, {1, kMissingCell}, {1, 16}, {1, 32}, {3, 7}}};
  const FitProblem problem = make_fit_problem(table, "x", "");
  EXPECT_EQ(problem.x, Eigen::RowVector4d(1, 2, 100, 16));
  EXPECT_EQ(problem.y, Eigen::Vector4d(1, 2, 100, 16));
  EXPECT_THAT(problem.previous_examples, testing::ElementsAre(-1, 0, -1, -1));
  EXPECT_THAT(make_fit_problem(table, "x", "none").input_names, testing::ElementsAre("Episode"));
  const Table score_log{
      {"episode", "score"}, {false, false}, Eigen::MatrixXd{{1, 5}, {2, 7}, {3, 8}}};
  EXPECT_EQ(make_fit_problem(score_log, "", "").y, Eigen::Vector3d(5, 7, 8));
  EXPECT_EQ(compute_rollout_error(problem, [](const Eigen::VectorXd& x) { return x[0]; }), 0);
  // Exact on every recorded step except the first, and divergent from the state that error
  // produces.
  const auto unstable_model = [](const Eigen::VectorXd& x) {
    return x[0] == 1 ? 1.001 : x[0] + 1e9 * std::remainder(x[0], 1);
  };
  EXPECT_GT(compute_rollout_error(problem, unstable_model), 1000);
}

}  // namespace
}  // namespace unfog
