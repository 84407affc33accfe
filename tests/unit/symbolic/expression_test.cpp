#include "symbolic/expression.h"

#include "support/symbolic_fixture.h"
#include "symbolic/compiled_expression.h"

namespace unfog::symbolic {
namespace {

TEST(ExpressionTest, ExposesTreeStructure) {
  const Expression expression = parse_expression("sin(c)*2.5 - a");
  EXPECT_EQ(expression.get_node_count(), 6);
  EXPECT_EQ(expression.get_op(), Op::sub);
  EXPECT_EQ(expression.get_child(0).get_child(0), parse_expression("sin(c)"));
  EXPECT_EQ(expression.get_child(0).get_child(1).get_value(), 2.5);
  EXPECT_THAT(expression.get_variables(), testing::ElementsAre(0, 2));
  Hash first;
  Hash second;
  expression.add_to_hash(first);
  parse_expression("sin(c)*2.6 - a").add_to_hash(second);
  EXPECT_NE(first.get_value(), second.get_value());
}

TEST(ExpressionTest, PropagatesNaNFromDomainErrors) {
  const Eigen::Vector3d row(-1, 0, 1000);
  const Batch inputs = to_batch(row.cast<float>());
  Batch outputs(1, 1);
  for (const char* text : {"sqrt(a)", "log(a)", "log(b)", "1/(1/b)", "a^0.5", "b^-1", "1/exp(c)",
                           "min(1, sqrt(a))", "max(log(a), 1)", "a^(c/2000)", "sqrt(a)^b"}) {
    EXPECT_TRUE(std::isnan(parse_expression(text)(row))) << text;
    CompiledExpressions(std::array{parse_expression(text)}).evaluate(inputs, outputs);
    EXPECT_TRUE(std::isnan(outputs(0, 0))) << text;
    EXPECT_EQ(outputs(0, 1), 0) << "padding stays finite";
  }
}

}  // namespace
}  // namespace unfog::symbolic
