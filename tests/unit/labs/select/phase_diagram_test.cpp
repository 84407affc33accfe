#include "support/engine_client.h"

namespace unfog {
namespace {

TEST(PhaseDiagramTest, SingleRowEqualsThatRowOfTheFullDiagram) {
  const auto run_rows = [](int row) {
    const Json settings{{"show", "phases"}, {"instance", "trap"}, {"rounds", 30}, {"row", row}};
    return EngineClient().run_experiment(
        {{"lab", "select"}, {"settings", settings}})["metrics"]["curves"]["oful"];
  };
  const Json all_rows = run_rows(0);
  ASSERT_EQ(all_rows.size(), 20U);
  EXPECT_EQ(run_rows(17), Json::array({all_rows[16]}));
}

}  // namespace
}  // namespace unfog
