#include "support/engine_client.h"

namespace unfog {
namespace {

Json run_deep_sea(const Json& settings) {
  return EngineClient().run_experiment({{"lab", "deep-sea"}, {"settings", settings}})["metrics"];
}

TEST(DeepSeaLabTest, PosteriorSamplingSolvesWhereEpsilonGreedyFails) {
  const Json psrl = run_deep_sea({{"size", 20}});
  EXPECT_LE(psrl["episodes_to_solve"], 120);
  EXPECT_NEAR(psrl["final_return"].get<double>(), 0.99, 1e-9);
  EXPECT_TRUE(
      run_deep_sea(
          {{"size", 14}, {"method", "epsilon-greedy"}, {"episodes", 2000}})["episodes_to_solve"]
          .is_null());
  EXPECT_NEAR(run_deep_sea({{"size", 7}, {"method", "boot-dqn"}})["final_return"].get<double>(),
              0.99, 1e-9);
}

}  // namespace
}  // namespace unfog
