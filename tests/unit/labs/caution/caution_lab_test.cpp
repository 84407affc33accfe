#include "support/engine_client.h"

namespace unfog {
namespace {

Json run_caution(const Json& settings) {
  return EngineClient().run_experiment({{"lab", "caution"}, {"settings", settings}})["metrics"];
}

TEST(RobustPlanningLabTest, EachPresetBeatsStandardPlanning) {
  const Json labs = EngineClient().send_request("list", {{"lab", "caution"}});
  for (Json preset : labs[0]["presets"]) {
    preset["settings"]["seeds"] = preset["name"] == "online" ? 2 : 16;
    const Json metrics = run_caution(preset["settings"]);
    EXPECT_GT(metrics["return"], 1.05 * metrics["plain_return"].get<double>()) << preset["name"];
  }
}

TEST(RobustPlanningLabTest, RobustPlanningLosesReturnWithoutWind) {
  const Json metrics = run_caution({{"study", "wind"}, {"slip", 0}});
  EXPECT_LT(metrics["return"], metrics["plain_return"]);
}

TEST(RobustPlanningLabTest, RejectsInvalidSettings) {
  EXPECT_THAT([] { run_caution({{"map", "S.#G"}}); }, throws_input_error("expected a goal G"));
  EXPECT_THAT([] { run_caution({{"horizon", 5000}, {"episodes", 100'000}}); },
              throws_input_error("past the limit of 200,000,000"));
}

}  // namespace
}  // namespace unfog
