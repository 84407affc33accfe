#include "support/engine_client.h"

namespace unfog {
namespace {

Json run_select(const Json& settings, bool interactive = false) {
  return EngineClient().run_experiment(
      {{"lab", "select"}, {"settings", settings}, {"watched", interactive}})["metrics"];
}

TEST(DataSelectionTest, ReportsGapOfSampledInstance) {
  EXPECT_NEAR(run_select({{"rounds", 1}})["gap"].get<double>(), 0.18, 0.01);
}

TEST(DataSelectionTest, ZeroThresholdEqualsOful) {
  const Json oful = run_select({{"method", "oful"}, {"rounds", 1500}});
  const Json zero_threshold =
      run_select({{"method", "ds-oful"}, {"threshold", 0}, {"rounds", 1500}});
  EXPECT_EQ(oful["regret"], zero_threshold["regret"]);
  EXPECT_EQ(zero_threshold["points_used"], 1500);
}

TEST(DataSelectionTest, OnlyOfulHasLateRegretOnTrapInstance) {
  for (const double beta : {1, 3}) {
    EXPECT_GE(run_select({{"instance", "trap"}, {"method", "oful"}, {"beta", beta}})["late_regret"],
              290);
  }
  const Json selective = run_select({{"instance", "trap"}});
  EXPECT_EQ(selective["late_regret"], 0);
  EXPECT_LE(selective["regret"], 5);
  EXPECT_LE(selective["points_used"], 120);
  EXPECT_EQ(run_select({{"instance", "trap"}, {"method", "suplinucb"}})["late_regret"], 0);
  EXPECT_LE(run_select({{"instance", "trap"}, {"method", "oful"}, {"zeta", 0}})["regret"], 30);
}

TEST(DataSelectionTest, InteractiveModeDoesNotChangeMetrics) {
  const Json settings{{"dimension", 2}, {"arms", 6}, {"rounds", 333}, {"seeds", 2}};
  EXPECT_EQ(run_select(settings, true), run_select(settings));
}

TEST(DataSelectionTest, OnlyCertLsviUcbConvergesOnMisspecifiedMdp) {
  const Json certified = run_select({{"instance", "mdp"}, {"rounds", 30000}});
  EXPECT_LT(certified["last_mistake"], 24000);
  EXPECT_GT(
      run_select({{"instance", "mdp"}, {"rounds", 30000}, {"method", "lsvi-ucb"}})["late_regret"],
      3);
}

TEST(DataSelectionTest, RejectsInvalidSettings) {
  EXPECT_THAT(
      [] { run_select({{"method", "lsvi-ucb"}}); },
      throws_input_error("for the instance paper, expected one of ds-oful, oful, suplinucb"));
  EXPECT_THAT([] { run_select({{"instance", "trap"}, {"arms", 5}}); },
              throws_input_error("arms is 5; for the instance trap, expected 2"));
  EXPECT_THAT([] { run_select({{"instance", "mdp"}, {"zeta", 0.5}}); },
              throws_input_error("zeta is 0.5; for the instance mdp, expected at most 0.18"));
  EXPECT_THAT([] { run_select({{"instance", "hard"}, {"show", "phases"}}); },
              throws_input_error("expected paper or trap"));
  EXPECT_THAT([] { run_select({{"zeta", "much"}}); },
              throws_input_error("auto or a number from 0 to 1"));
}

}  // namespace
}  // namespace unfog
