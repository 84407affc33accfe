// Expressions and data for the tests of src/symbolic.
#pragma once

#include <gmock/gmock.h>

#include <array>
#include <string>
#include <vector>

#include "../../bench/symbolic_problems.h"
#include "symbolic/packed_dataset.h"
#include "symbolic/sampling.h"

namespace unfog::symbolic {

inline Expression parse_expression(const char* text) {
  return bench::ExpressionParser::parse(text);
}

inline std::vector<std::string> make_variable_names() { return {"a", "b", "c"}; }

inline Expression sample_expression(int depth, Random& random) {
  constexpr std::array kConstants{-2., -1., -0.5, 0.5, 1., 2., 3., 0.37};
  if (depth == 0 || sample_bernoulli(0.15F, random)) {
    return sample_bernoulli(0.3F, random) ? Expression(sample_element(kConstants, random))
                                          : Expression::make_variable(random.sample_index(3));
  }
  const auto op = static_cast<Op>(2 + random.sample_index(sample_bernoulli(0.5F, random) ? 5 : 14));
  const Expression first = sample_expression(depth - 1, random);
  if (get_arity(op) == 1) return {op, first};
  if (op == Op::pow) return {op, first, Expression(sample_element(kConstants, random))};
  return {op, first, sample_expression(depth - 1, random)};
}

inline Eigen::MatrixXd sample_inputs(int row_count, bench::Range range) {
  Random random(1);
  return bench::sample_rows({range, range, range}, row_count, random);
}

inline Table make_table(const char* ground_truth, int row_count) {
  const Eigen::MatrixXd inputs = sample_inputs(row_count, {0.5, 2});
  const Eigen::VectorXd targets = parse_expression(ground_truth).evaluate(inputs);
  Table table{{}, {targets.begin(), targets.end()}};
  for (const auto& column : inputs.colwise())
    table.inputs.emplace_back(column.begin(), column.end());
  return table;
}

}  // namespace unfog::symbolic
