#include "symbolic/constant_pruning.h"

#include "support/symbolic_fixture.h"
#include "symbolic/expression_printer.h"
#include "symbolic/form_conversion.h"

namespace unfog::symbolic {
namespace {

TEST(ConstantPruningTest, RecoversGroundTruthAfterFitPruneAndRound) {
  const Table table = make_table("2.5*sin(3*a)/(1 + 0.4*b^2)", 101);
  OperationCount operation_count = 0;
  Sum form = to_form(parse_expression("2*sin(2.8*a + 0.1)/(1 + 0.3*b^2.2) + 0.1*c"));
  ConstantOptimizer<Float4> float_optimizer(PackedDataset<Float4>(table), operation_count);
  EXPECT_LT(float_optimizer.fit_constants(form, 30), 1e-10);
  EXPECT_TRUE(prune_constants(form, float_optimizer, 1e-8));
  simplify(form);
  ConstantOptimizer<double> double_optimizer(PackedDataset<double>(table), operation_count);
  EXPECT_LT(double_optimizer.fit_constants(form, 10), 1e-26);
  round_constants(form, double_optimizer);
  EXPECT_EQ(to_text(to_expression(form), make_variable_names()), "2.5*sin(3*a)/(0.4*b^2 + 1)");
}

}  // namespace
}  // namespace unfog::symbolic
