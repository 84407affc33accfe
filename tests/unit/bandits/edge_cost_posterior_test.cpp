#include "bandits/edge_cost_posterior.h"

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(EdgeCostPosteriorTest, ConvergesToMeanInsteadOfMedian) {
  Random random(9);
  EdgeCostPosterior posterior;
  for (int observation = 0; observation < 4999; ++observation)
    posterior.observe_cost(3 * std::exp(random.sample_normal() - 0.5));
  EXPECT_NEAR(posterior.variance, 1.0 / 5000, 1e-12);
  EXPECT_NEAR(std::exp(posterior.mean), 3, 0.13);
}

}  // namespace
}  // namespace unfog
