#include "symbolic/compiled_expression.h"

#include "support/symbolic_fixture.h"

namespace unfog::symbolic {
namespace {

TEST(CompiledExpressionsTest, MatchesDoublePrecisionEvaluation) {
  const Eigen::MatrixXd rows = sample_inputs(203, {-2, 2});
  const Batch inputs = to_batch(rows.transpose().cast<float>());
  const std::array formulas{parse_expression("a*sin(b) - cos(3*c)/(2 + a^2)"),
                            parse_expression("exp(-a^3)*log(abs(b) + 1)"),
                            parse_expression("4"),
                            parse_expression("min(a, b) + max(-c, 0)*sqrt(b + 2)"),
                            parse_expression("(a + 3)^b + (c + 3)^-1.37"),
                            parse_expression("sin(b)/(2 + a^2) + a^3")};
  Batch outputs;
  CompiledExpressions(formulas).evaluate(inputs, outputs);
  for (int row = 0; row < std::ssize(formulas); ++row) {
    const Eigen::VectorXd expected = formulas[row].evaluate(rows);
    for (int i = 0; i < rows.rows(); ++i) {
      EXPECT_NEAR(outputs(row, i), expected[i], 1e-5 * (1 + std::abs(expected[i]))) << row;
      EXPECT_EQ(formulas[row](rows.row(i).transpose()), expected[i]);
    }
  }
}

}  // namespace
}  // namespace unfog::symbolic
