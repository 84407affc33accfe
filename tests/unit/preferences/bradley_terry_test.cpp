#include "preferences/bradley_terry.h"

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(BradleyTerryTest, MatchesClosedFormWithTies) {
  for (const double return_difference : {-8.0, -0.7, 0.0, 2.5}) {
    for (const double indifference : {0.0, 1.0, 3.0}) {
      const auto [left, right, equal] =
          compute_choice_probabilities(return_difference, std::exp(indifference), 0.0);
      EXPECT_NEAR(left, 1 / (1 + std::exp(indifference - return_difference)), 1e-12);
      EXPECT_NEAR(right, 1 / (1 + std::exp(indifference + return_difference)), 1e-12);
      EXPECT_NEAR(equal, (std::exp(2 * indifference) - 1) * left * right, 1e-12);
    }
  }
}

TEST(BradleyTerryTest, ProbabilitiesSumToOneWithLapses) {
  for (const float return_difference : {-1e9F, -40.F, 0.3F, 40.F, 1e9F}) {
    const auto [left, right, equal] = compute_choice_probabilities(
        splat(return_difference), Float4{1.02F, 3, 20, 148}, splat(0.3F));
    for (int lane = 0; lane < 4; ++lane) {
      EXPECT_NEAR((left + right + equal)[lane], 1, 1e-5);
      EXPECT_GE(min(left, min(right, equal))[lane], 0.002F);
    }
  }
}

}  // namespace
}  // namespace unfog
