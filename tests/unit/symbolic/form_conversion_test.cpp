#include "symbolic/form_conversion.h"

#include "support/symbolic_fixture.h"
#include "symbolic/expression_printer.h"

namespace unfog::symbolic {
namespace {

std::string simplify_text(const char* text, const OperatorSet& operators = {}) {
  return to_text(to_expression(to_form(parse_expression(text)), operators), make_variable_names());
}

TEST(FormConversionTest, RoundTripPreservesValuesWhereDefined) {
  Random random(3);
  const Eigen::MatrixXd rows = sample_inputs(8, {-2, 2});
  int comparison_count = 0;
  for (int i = 0; i < 1500; ++i) {
    const Expression tree = sample_expression(4, random);
    const Expression simplified = to_expression(to_form(tree));
    for (const auto& row : rows.rowwise()) {
      const double value = tree(row.transpose());
      // Skips ill-conditioned points, where rounding error alone changes the value.
      const double tolerance = 1e-7 * (1 + std::abs(value));
      if (!(std::abs(tree(row.transpose() * (1 + 1e-11)) - value) < tolerance / 10)) continue;
      ++comparison_count;
      ASSERT_NEAR(simplified(row.transpose()), value, tolerance)
          << to_text(tree) << " simplified to " << to_text(simplified);
    }
  }
  EXPECT_GT(comparison_count, 7000);
}

TEST(FormConversionTest, ProducesConventionalNotation) {
  EXPECT_EQ(simplify_text("1*a + -2*b + 0*c"), "a - 2*b");
  EXPECT_EQ(simplify_text("a*a*a"), "a^3");
  EXPECT_EQ(simplify_text("a*b + a*c"), "a*(b + c)");
  EXPECT_EQ(simplify_text("a/sqrt(1 - b*b/c/c)"), "a/sqrt(1 - (b/c)^2)");
  EXPECT_EQ(simplify_text("sin(-a)*exp(b)*exp(-b)/3"), "-sin(a)/3");
  EXPECT_EQ(simplify_text("exp(b*log(a))"), "a^b");
  EXPECT_EQ(simplify_text("sqrt(a*a)"), "abs(a)");
}

TEST(FormConversionTest, UsesOnlyEnabledOperators) {
  const auto make_operator_set = [](const std::vector<std::string>& names) {
    return OperatorSet(names);
  };
  EXPECT_EQ(simplify_text("a^2 - b", make_operator_set({"add", "mul"})), "a*a + (-1*b)");
  EXPECT_EQ(simplify_text("sqrt(a)/b", make_operator_set({"mul", "pow"})), "a^0.5*b^(-1)");
}

}  // namespace
}  // namespace unfog::symbolic
