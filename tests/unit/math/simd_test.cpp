#include "math/simd.h"

#include <algorithm>
#include <cmath>

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(SimdTest, MatchesStandardLibrary) {
  Random random(1);
  for (int trial = 0; trial < 20000; ++trial) {
    const float x = random.sample_uniform(-80, 80);
    const float angle = trial % 2 == 0 ? x / 10 : 125 * x;
    const float positive = std::exp(x);
    ASSERT_NEAR(exp(splat(x))[0] / std::exp(double{x}), 1, 5e-7) << x;
    ASSERT_NEAR(log(splat(positive))[1], std::log(double{positive}),
                2e-7 * std::max(1.F, std::fabs(x)))
        << x;
    ASSERT_NEAR(sincos(splat(angle)).sin[2], std::sin(double{angle}), 1e-6) << angle;
    ASSERT_NEAR(sincos(splat(angle)).cos[3], std::cos(double{angle}), 1e-6) << angle;
  }
}

TEST(SimdTest, ExpSaturates) {
  EXPECT_TRUE(std::isnormal(exp(splat(-1e9F))[0]));
  EXPECT_TRUE(std::isnormal(exp(splat(1e9F))[0]));
}

}  // namespace
}  // namespace unfog
