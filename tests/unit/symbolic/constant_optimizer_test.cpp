#include "symbolic/constant_optimizer.h"

#include "support/symbolic_fixture.h"
#include "symbolic/form_conversion.h"

namespace unfog::symbolic {
namespace {

TEST(ConstantOptimizerTest, JacobianMatchesFiniteDifferences) {
  OperationCount operation_count = 0;
  ConstantOptimizer<double> optimizer(PackedDataset<double>(make_table("a + b", 9)),
                                      operation_count);
  Sum form = to_form(
      parse_expression("2*sin(1.3*a + 0.2)*exp(0.3*b)/(1 + 0.7*c^2) + 3*log(a + 0.4*b)*a^1.3 +"
                       "0.5*abs(a - 1.1*b)*cos(0.9*c) + 2*a*max(min(0.8*a, 1.2*b), 0.9)"));
  optimizer.compute_loss(form);
  ASSERT_TRUE(optimizer.compute_jacobian());
  const std::vector<Parameter> parameters = optimizer.get_parameters();
  ASSERT_GE(parameters.size(), 15U);
  for (int i = 0; std::cmp_less(i, parameters.size()); ++i) {
    const Column jacobian_column(optimizer.get_jacobian_column(i),
                                 optimizer.get_jacobian_column(i) + 9);
    const Column previous_residuals(optimizer.get_residuals(), optimizer.get_residuals() + 9);
    *parameters[i].value += 1e-7;
    optimizer.compute_loss(form);
    for (int row = 0; row < 9; ++row) {
      EXPECT_NEAR((previous_residuals[row] - optimizer.get_residuals()[row]) / 1e-7,
                  jacobian_column[row], 1e-5)
          << i;
    }
  }
}

}  // namespace
}  // namespace unfog::symbolic
