#include "support/engine_client.h"

namespace unfog {
namespace {

TEST(SlowSampleComplexityLabTest, ExponentsAreWithinTheoreticalBounds) {
  const Json metrics = EngineClient().run_experiment(
      {{"lab", "rates"}, {"settings", {{"seeds", 1}, {"gap", 5}}}})["metrics"];
  EXPECT_THAT(metrics["dimension_exponent"].get<double>(), testing::DoubleNear(1.1, 0.8));
  EXPECT_LT(metrics["horizon_exponent"], 5);
}

}  // namespace
}  // namespace unfog
