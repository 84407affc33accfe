#include "symbolic/search.h"

#include <gmock/gmock.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "../../bench/symbolic_recovery_check.h"
#include "support/test_support.h"
#include "symbolic/expression_printer.h"

namespace unfog::symbolic {
namespace {

using bench::Range;
using bench::RegressionDataset;

RegressionDataset make_dataset(const char* ground_truth, const std::vector<Range>& ranges,
                               int row_count = 200, double noise_stddev = 0) {
  Random random(1);
  RegressionDataset dataset{bench::ExpressionParser::parse(ground_truth),
                            bench::sample_rows(ranges, row_count, random)};
  dataset.targets = dataset.ground_truth.evaluate(dataset.inputs);
  for (double& y : dataset.targets) y += noise_stddev * random.sample_normal();
  return dataset;
}

void continue_search(Search& search, std::int64_t evaluation_budget) {
  const std::int64_t evaluation_limit = search.get_evaluation_count() + evaluation_budget;
  while (!search.is_solved() && search.get_evaluation_count() < evaluation_limit) search.step();
}

Search run_search(const RegressionDataset& dataset, std::int64_t evaluation_budget = 2'000'000,
                  const SearchOptions& options = {}) {
  Search search(options);
  search.set_data(dataset.inputs, dataset.targets);
  continue_search(search, evaluation_budget);
  return search;
}

std::string find_formula_text(const RegressionDataset& dataset,
                              std::int64_t evaluation_budget = 2'000'000) {
  return to_text(run_search(dataset, evaluation_budget).get_best_formula().expression);
}

void expect_exact(const RegressionDataset& dataset, const SearchOptions& options = {}) {
  const Search search = run_search(dataset, 3'000'000, options);
  const Expression best = search.get_best_formula().expression;
  EXPECT_TRUE(search.is_solved());
  EXPECT_TRUE(bench::is_exact_recovery(best, dataset))
      << "expected " << to_text(dataset.ground_truth) << ", got " << to_text(best);
}

// Rounds every value as a file written with the printf `format` would.
RegressionDataset quantize_dataset(RegressionDataset dataset, const char* format) {
  const auto quantize = [&](double x) {
    std::array<char, 64> text{};
    std::snprintf(text.data(), text.size(), format, x);
    return std::strtod(text.data(), nullptr);
  };
  dataset.inputs = dataset.inputs.unaryExpr(quantize);
  dataset.targets = dataset.targets.unaryExpr(quantize);
  return dataset;
}

// Returns a data set whose first input is `start + step * row`.
RegressionDataset make_time_series(const char* ground_truth, double start, double step,
                                   double noise_stddev = 0) {
  RegressionDataset dataset = make_dataset("0", {{}, {}}, 200, noise_stddev);
  dataset.ground_truth = bench::ExpressionParser::parse(ground_truth);
  for (int row = 0; row < 200; ++row) dataset.inputs(row, 0) = start + step * row;
  dataset.targets += dataset.ground_truth.evaluate(dataset.inputs);
  return dataset;
}

std::vector<Range> get_pendulum_ranges() { return {{-3, 3}, {-8, 8}, {-2, 2}}; }
constexpr const char* kCartPole =
    "0.02*(9.8*sin(c) - cos(c)*(10*e + 0.05*d^2*sin(c))/1.1)/(0.5*(4/3 - 0.1*cos(c)^2/1.1))";

TEST(SymbolicSearchTest, RecoversPendulumWithinSmallBudget) {
  EXPECT_EQ(find_formula_text(make_dataset("0.75*sin(a) + 0.15*c", get_pendulum_ranges()), 20'000),
            "0.15*x2 + 0.75*sin(x0)");
}

TEST(SymbolicSearchTest, RecoversRatioRootSinusoidAndClamp) {
  expect_exact(make_dataset("10 - a*b/(1 + 0.5*a^2)", {{}, {}}));
  expect_exact(make_dataset("a/sqrt(1 - b^2/c^2)", {{}, {1, 2}, {3, 10}}));
  expect_exact(make_dataset("cos(2*pi*(a + b))*exp(abs(a + b)/3)", {{-4, 4}, {-1, 1}}, 500));
  expect_exact(
      make_dataset("max(min(b + 0.75*sin(a) + 0.15*c, 8), -8) - b", get_pendulum_ranges(), 500));
}

TEST(SlowSymbolicSearchTest, SelectsRelevantColumns) {
  expect_exact(make_dataset("2*d*sin(k) + 0.5*w^2", std::vector<Range>(100, {-3, 3})));
}

TEST(SymbolicSearchTest, ScoresParetoFrontAsPrintedOnAllRows) {
  const RegressionDataset dataset = make_dataset("a*exp(-b) + 0.3*b", {{}, {0, 2}}, 20'000, 0.05);
  const Search search = run_search(dataset, 1'000'000);
  ASSERT_GE(search.get_pareto_front().size(), 3U);
  ScoredFormula previous{.node_count = 0, .rmse = 1e9};
  for (const ScoredFormula& formula : search.get_pareto_front()) {
    const Eigen::VectorXd errors = formula.expression.evaluate(dataset.inputs) - dataset.targets;
    EXPECT_NEAR(formula.rmse, std::sqrt(errors.squaredNorm() / 20'000), 1e-12);
    EXPECT_GT(formula.node_count, previous.node_count);
    EXPECT_LT(formula.rmse, previous.rmse);
    previous = formula;
  }
  EXPECT_TRUE(bench::has_correct_structure(search.get_best_formula().expression, dataset));
  EXPECT_NEAR(search.estimate_noise_stddev(), 0.05, 0.004);
}

TEST(SymbolicSearchTest, ConstQueriesDoNotAffectResults) {
  const RegressionDataset dataset =
      make_dataset("sin(a*b)/(1 + c^2)", get_pendulum_ranges(), 100, 0.1);
  Search queried;
  queried.set_data(dataset.inputs, dataset.targets);
  while (queried.get_evaluation_count() < 25'000) {
    queried.step();
    EXPECT_EQ(queried.sample_ensemble(2).size(), 2U);
    EXPECT_GT(queried.estimate_noise_stddev(), 0);
  }
  const Search unqueried =
      run_search(dataset, 25'000 - run_search(dataset, 0).get_evaluation_count());
  EXPECT_EQ(unqueried.get_evaluation_count(), queried.get_evaluation_count());
  EXPECT_EQ(unqueried.get_pareto_front().back().expression,
            queried.get_pareto_front().back().expression);
}

TEST(SymbolicSearchTest, UsesOnlyEnabledOperators) {
  const RegressionDataset dataset = make_dataset("a^2 - sin(b)/c", {{}, {}, {}}, 60);
  for (const std::vector<std::string>& names : std::vector<std::vector<std::string>>{
           {}, {"add"}, {"add", "mul"}, {"sub", "div", "cos"}, {"mul", "pow", "max"}}) {
    const Search search = run_search(dataset, 15'000, {.operators = names});
    for (const ScoredFormula& formula : search.get_pareto_front()) {
      EXPECT_TRUE(formula.expression.uses_only_operators(OperatorSet(names)))
          << to_text(formula.expression);
    }
  }
  expect_exact(dataset, {.operators = {"sub", "mul", "div", "sin"}});
  expect_exact(make_dataset("a - c", {{}, {}, {}}), {.operators = {"sub"}});
}

TEST(SymbolicSearchTest, WarmStartsAfterConstantOrStructureChanges) {
  Search search = run_search(make_dataset("0.75*sin(a) + 0.15*c", get_pendulum_ranges()));
  const RegressionDataset rescaled = make_dataset("1.2*sin(a) + 0.15*c", get_pendulum_ranges());
  search.set_data(rescaled.inputs, rescaled.targets);
  EXPECT_TRUE(search.is_solved());
  EXPECT_TRUE(bench::is_exact_recovery(search.get_best_formula().expression, rescaled));

  const RegressionDataset damped =
      make_dataset("1.2*sin(a) + 0.15*c - 0.01*b*abs(b)", get_pendulum_ranges());
  search.set_data(damped.inputs, damped.targets);
  EXPECT_FALSE(search.is_solved());
  continue_search(search, 500'000);
  EXPECT_TRUE(bench::is_exact_recovery(search.get_best_formula().expression, damped));
}

TEST(SymbolicSearchTest, RefitsHintToExactFormula) {
  const RegressionDataset dataset =
      make_dataset(kCartPole, {{-2, 2}, {-3, 3}, {-3, 3}, {-8, 8}, {-1, 1}});
  Search search = run_search(dataset, 0);
  search.add_hint(bench::ExpressionParser::parse(
      "(4*sin(c) - 4*e*cos(c) - 0.1*d^2*sin(c)*cos(c))/(14 - cos(c)^2)"));
  EXPECT_LT(search.get_best_formula().normalized_mse, 1e-20);
}

TEST(SymbolicSearchTest, BoundsExtrapolationErrorWithFewRows) {
  const std::vector<Range> upright_ranges{
      {-0.1, 0.1}, {-0.5, 0.5}, {-0.1, 0.1}, {-0.8, 0.8}, {-1, 1}};
  for (const int row_count : {5, 8, 15, 30}) {
    const RegressionDataset dataset = make_dataset(kCartPole, upright_ranges, row_count);
    const RegressionDataset extrapolation_set = bench::make_extrapolation_set(dataset);
    const Search search = run_search(dataset, 20'000);
    for (const Expression& member : search.sample_ensemble(7)) {
      EXPECT_LT((member.evaluate(extrapolation_set.inputs) - extrapolation_set.targets).norm(),
                0.2 * extrapolation_set.targets.norm())
          << row_count << " rows: " << to_text(member);
    }
  }
}

TEST(SymbolicSearchTest, EnsembleDisagreementGrowsOutsideData) {
  const std::vector<Expression> members =
      run_search(make_dataset("2*a + 1", {{0, 1}}, 40, 0.1), 15'000).sample_ensemble(7);
  const auto compute_range = [&](double x) {
    std::vector<double> values;
    values.reserve(members.size());
    for (const Expression& member : members)
      values.push_back(member(Eigen::VectorXd::Constant(1, x)));
    return std::ranges::max(values) - std::ranges::min(values);
  };
  EXPECT_GT(compute_range(0.5), 0);
  EXPECT_GT(compute_range(5), 3 * compute_range(0.5));
}

TEST(SymbolicSearchTest, HandlesConstantTargetsAndFewRows) {
  EXPECT_EQ(find_formula_text(make_dataset("0.1", {{}})), "0.1");
  EXPECT_EQ(find_formula_text(make_dataset("0", {{}})), "0");
  EXPECT_EQ(find_formula_text(make_dataset("7", {})), "7");
  EXPECT_EQ(find_formula_text(make_dataset("3*b", {{2, 2}, {}, {0, 0}})), "3*x1");
  EXPECT_EQ(find_formula_text(make_dataset("2*a + 1", {{}}, 3), 15'000), "2*x0 + 1");
  EXPECT_EQ(run_search(make_dataset("a", {{}}, 1)).get_best_formula().rmse, 0);
  EXPECT_EQ(run_search(make_dataset("1", {}, 50, 1), 10'000).get_best_formula().node_count, 1);
}

TEST(SymbolicSearchTest, HandlesExtremeScales) {
  EXPECT_EQ(find_formula_text(make_dataset("6.022e23*a", {{}})), "6.022e23*x0");
  EXPECT_EQ(find_formula_text(
                make_dataset("6.674e-11*a*b/c^2", {{1e24, 9e24}, {1e30, 3e30}, {1e11, 5e11}})),
            "6.674e-11*x0*x1/x2^2");
  EXPECT_EQ(find_formula_text(make_dataset("1e9 + 2*a", {{}})), "2*x0 + 1e9");
  EXPECT_EQ(find_formula_text(make_dataset("1e-200*a^2", {{}})), "1e-200*x0^2");
}

TEST(SlowSymbolicSearchTest, DoesNotFitQuantizationError) {
  const RegressionDataset orbits = make_dataset("sqrt(a^3/b)", {{0.3, 10}, {0.4, 3}, {0, 30}}, 60);
  for (const char* format : {"%.4g", "%.6g", "%.9g", "%.4f"}) {
    EXPECT_EQ(find_formula_text(quantize_dataset(orbits, format), 200'000), "x0^1.5/sqrt(x1)")
        << format;
  }
  EXPECT_EQ(
      find_formula_text(quantize_dataset(make_dataset("3*exp(a)", {{0, 12}}, 60), "%.6g"), 200'000),
      "3*exp(x0)");
  EXPECT_EQ(find_formula_text(
                quantize_dataset(make_dataset("2*a/b^2", {{}, {0.05, 2}}, 60), "%.5f"), 200'000),
            "2*x0/x1^2");
  RegressionDataset single_precision = make_dataset("a^3 + 0.5*b", {{0, 20}, {}}, 60);
  single_precision.inputs = single_precision.inputs.cast<float>().cast<double>();
  single_precision.targets = single_precision.targets.cast<float>().cast<double>();
  EXPECT_EQ(find_formula_text(single_precision, 200'000), "x0^3 + 0.5*x1");
}

TEST(SymbolicSearchTest, KeepsSmallTermAboveQuantizationError) {
  const RegressionDataset dataset =
      quantize_dataset(make_time_series("a^2 + 0.01*b", 1, 0.25), "%.7g");
  EXPECT_EQ(find_formula_text(dataset, 200'000), "x0^2 + 0.01*x1");
}

TEST(SymbolicSearchTest, RecoversFormulasOfInputWithLargeOffset) {
  EXPECT_EQ(find_formula_text(make_time_series("0.1*(a - 1.7e9) + 3", 1.7e9, 1)),
            "0.1*(x0 - 1.7e9) + 3");
  EXPECT_EQ(find_formula_text(make_time_series("2*a", 1.7e9, 1)), "2*x0");
  EXPECT_EQ(find_formula_text(make_time_series("2*a + 5", 1.7e9, 1)), "2*x0 + 5");
  for (const RegressionDataset& dataset :
       {make_time_series("b*exp((1712345678 - a)/500)", 1712345678, 7),
        make_time_series("0.3*(a + 1e6)^2 - b", -1e6, 0.01),
        make_time_series("sin((a - 1.7e12)/20000)", 1.7e12, 1000)}) {
    expect_exact(dataset);
  }
  const RegressionDataset noisy = make_time_series("0.01*(a - 1.7e9) + 20", 1.7e9, 1, 0.05);
  EXPECT_LT(run_search(noisy, 30'000).get_best_formula().rmse, 0.06);
}

TEST(SymbolicSearchTest, WarmStartsAfterInputOffsetChanges) {
  Search search = run_search(make_time_series("0.5*(a - 1.7e9)*b", 1.7e9, 1));
  const RegressionDataset later = make_time_series("0.5*(a - 1.7e9)*b", 1.7e9 + 1000, 1);
  search.set_data(later.inputs, later.targets);
  continue_search(search, 100'000);
  EXPECT_TRUE(bench::is_exact_recovery(search.get_best_formula().expression, later));
}

TEST(SymbolicSearchTest, DistinguishesNearlyCollinearColumns) {
  for (const char* ground_truth : {"3*b", "3*a", "a - b", "a*b"}) {
    RegressionDataset dataset = make_dataset(ground_truth, {{}, {-1e-6, 1e-6}});
    dataset.inputs.col(1) += dataset.inputs.col(0);
    dataset.targets = dataset.ground_truth.evaluate(dataset.inputs);
    const Expression best = run_search(dataset, 60'000).get_best_formula().expression;
    EXPECT_TRUE(bench::is_exact_recovery(best, dataset)) << to_text(best);
  }
}

TEST(SlowSymbolicSearchTest, RecoversExponentialsWithWideDynamicRange) {
  expect_exact(make_dataset("exp(a/100)", {{0, 900}}));
  expect_exact(make_dataset("exp(a)", {{0, 60}}));
  expect_exact(make_dataset("exp(a)", {{0, 300}}));
}

TEST(SymbolicSearchTest, RejectsInvalidDataAndOperators) {
  Search search;
  EXPECT_THAT([&] { search.set_data(Eigen::MatrixXd(0, 2), Eigen::VectorXd(0)); },
              throws_input_error("`targets` has 0 rows"));
  EXPECT_THAT([&] { search.set_data(Eigen::Vector3d(1, 2, 3), Eigen::Vector2d(1, 2)); },
              throws_input_error("`inputs` has 3 rows; expected 2"));
  EXPECT_THAT([&] { search.set_data(Eigen::Vector2d(1, kNaN), Eigen::Vector2d(1, 2)); },
              throws_input_error("`inputs` contains NaN"));
  EXPECT_THROW(Search({.operators = {"tanh"}}), InputError);
}

}  // namespace
}  // namespace unfog::symbolic
