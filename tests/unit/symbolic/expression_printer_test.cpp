#include "symbolic/expression_printer.h"

#include "support/symbolic_fixture.h"

namespace unfog::symbolic {
namespace {

TEST(ExpressionPrinterTest, TextRoundTripsToSameValues) {
  Random random(2);
  const Eigen::MatrixXd rows = sample_inputs(8, {-2, 2});
  for (int i = 0; i < 500; ++i) {
    const Expression tree(Op::mul, sample_expression(4, random),
                          Expression(random.sample_normal() / 3e6));
    const std::string text = to_text(tree, make_variable_names());
    const Eigen::VectorXd values = tree.evaluate(rows);
    EXPECT_THAT(parse_expression(text.c_str()).evaluate(rows),
                testing::Pointwise(testing::NanSensitiveDoubleNear(0), values))
        << text;
  }
}

TEST(ExpressionPrinterTest, PrintsPythonCAndLatex) {
  const Expression expression =
      parse_expression("-a^2/(b - (c - 1)) + (-2)^3*abs(sin(b))^0.5 - min(a, 1.5e23)");
  EXPECT_EQ(to_python(expression),
            "-x[0]**2/(x[1] - (x[2] - 1)) + (-2)**3*math.pow(abs(math.sin(x[1])), 0.5) - "
            "min(x[0], 1.5e23)");
  EXPECT_EQ(to_c(expression),
            "-pow(x[0], 2.0)/(x[1] - (x[2] - 1.0)) + pow(-2.0, 3.0)*pow(fabs(sin(x[1])), 0.5) - "
            "fmin(x[0], 1.5e23)");
  EXPECT_EQ(to_latex(parse_expression("2e-9*sqrt(a)/b^2")),
            R"(\frac{2 \times 10^{-9} \, \sqrt{x_{0}}}{x_{1}^{2}})");
}

TEST(ExpressionPrinterTest, QuotesAndEscapesVariableNames) {
  const std::vector<std::string> names{"flow %", "N", "a_b\\c", "theta"};
  EXPECT_EQ(to_text(parse_expression("a*b + d"), names), R"("flow %"*N + theta)");
  EXPECT_EQ(to_latex(parse_expression("a*b + c - d"), names),
            R"(\text{flow \%} \, N + \text{a\_b\textbackslash{}c} - \theta)");
}

}  // namespace
}  // namespace unfog::symbolic
