#include "support/engine_client.h"

namespace unfog {
namespace {

Json run_imitation(const Json& settings) {
  return EngineClient().run_experiment({{"lab", "imitation"}, {"settings", settings}})["metrics"];
}

TEST(ImitationLabTest, OnlyLearnedRewardsTransferToChangedEnvironments) {
  for (const std::string method : {"cloning", "cloning-rl", "dpo", "inverse-rl", "reward"}) {
    const Json metrics = run_imitation({{"method", method}});
    EXPECT_GT(metrics["score"], 0.5) << method;
    for (const char* variant : {"moved_start", "moved_walls"})
      EXPECT_EQ(metrics[variant] > 0.7, method == "inverse-rl" || method == "reward")
          << method << " " << variant;
  }
}

}  // namespace
}  // namespace unfog
