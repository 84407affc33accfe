#include "math/random.h"

#include <array>

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(RandomTest, SamplesHaveExpectedMoments) {
  constexpr int kSampleCount = 100000;
  Random random(2);
  const Eigen::ArrayXd normal = make_normal_matrix(kSampleCount, 1, random).cast<double>();
  EXPECT_NEAR(normal.mean(), 0, 0.01);
  EXPECT_NEAR(normal.square().mean(), 1, 0.02);
  EXPECT_NEAR(normal.square().square().mean(), 3, 0.1);
  EXPECT_NEAR((normal.head(kSampleCount - 1) * normal.tail(kSampleCount - 1)).mean(), 0, 0.01);
  std::array<int, 5> counts{};
  for (int sample = 0; sample < kSampleCount; ++sample) ++counts.at(random.sample_index(5));
  for (const int count : counts) EXPECT_NEAR(count, kSampleCount / 5.0, 500);
}

TEST(RandomTest, StreamsAreReproducibleAndDistinct) {
  const float first = Random(1, "a", 2).sample_uniform();
  EXPECT_EQ(first, Random(1, "a", 2).sample_uniform());
  EXPECT_NE(first, Random(2, "a", 1).sample_uniform());
  EXPECT_NE(first, Random(1, "b", 2).sample_uniform());
  EXPECT_NE(first, Random(1, "a", 3).sample_uniform());
}

TEST(RandomTest, BetaMatchesMomentsAtSmallShapeParameters) {
  Random random(1);
  for (const auto& [a, b] : {std::pair(0.002, 0.004), {0.5, 0.5}, {3.0, 40.0}}) {
    const Eigen::ArrayXd samples = Eigen::ArrayXd::NullaryExpr(
        8000, [&, first = a, second = b] { return random.sample_beta(first, second); });
    const double variance = a * b / ((a + b) * (a + b) * (a + b + 1));
    EXPECT_NEAR(samples.mean(), a / (a + b), 0.04 * std::sqrt(variance));
    EXPECT_NEAR((samples - samples.mean()).square().mean(), variance, 0.07 * variance);
  }
}

}  // namespace
}  // namespace unfog
