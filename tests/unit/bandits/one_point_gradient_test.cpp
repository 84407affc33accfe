#include "bandits/one_point_gradient.h"

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(OnePointGradientTest, BaselineReducesVarianceWithoutBias) {
  const Eigen::Vector2d position(0.3, -0.2);
  std::array<double, 2> sum_of_squares{};
  for (const bool baseline : {false, true}) {
    Random random(8);
    OnePointGradientAscent learner(position, baseline);
    Eigen::Vector2d mean = Eigen::Vector2d::Zero();
    for (int i = 0; i < 40000; ++i) {
      const Eigen::Vector2d estimate =
          learner.estimate_gradient(1 - learner.sample_action(random).squaredNorm());
      mean += estimate / 40000;
      sum_of_squares[baseline ? 1 : 0] += estimate.squaredNorm();
    }
    EXPECT_LT((mean + 2 * position).norm(), baseline ? 0.015 : 0.1);
  }
  EXPECT_LT(sum_of_squares[1], sum_of_squares[0] / 20);
}

}  // namespace
}  // namespace unfog
