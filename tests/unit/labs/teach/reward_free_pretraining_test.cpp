#include "support/engine_client.h"

namespace unfog {
namespace {

#ifdef __EMSCRIPTEN__  // under the sanitizers this would take minutes
TEST(RewardFreePretrainingTest, Plan2ExploreDataSufficesForTeaching) {
  const Json metrics = EngineClient().run_experiment(
      {{"settings", {{"explorer", "plan2explore"}, {"teacher", "oracle"}}}})["metrics"];
  EXPECT_GT(metrics["score"], 0.8);
}
#endif

}  // namespace
}  // namespace unfog
