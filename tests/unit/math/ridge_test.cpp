#include "math/ridge.h"

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(RidgeTest, WeightedSampleEqualsRepeatedSample) {
  Ridge<2> weighted(2, 0.5);
  Ridge<2> repeated(2, 0.5);
  weighted.add_sample(Eigen::Vector2d(1, 2), 3, 0.5);
  for (int i = 0; i < 4; ++i) repeated.add_sample(Eigen::Vector2d(1, 2), 3);
  EXPECT_TRUE(weighted.get_theta().isApprox(repeated.get_theta()));
  EXPECT_TRUE(weighted.get_inverse_gram().isApprox(repeated.get_inverse_gram()));
}

}  // namespace
}  // namespace unfog
