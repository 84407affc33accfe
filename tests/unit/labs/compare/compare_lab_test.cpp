#include "support/engine_client.h"

namespace unfog {
namespace {

Json make_source(const Json& changes = Json::object()) {
  Json settings{{"seeds", 2}, {"values", "regret,random"}, {"base", "model=simulator answers=2"}};
  settings.update(changes);
  return {{"lab", "compare"}, {"settings", settings}};
}

TEST(CompareLabTest, EqualsMeanOfTeachRunsWithOrWithoutWorkers) {
  const Json local_result = EngineClient().run_experiment(make_source());
  double mean = 0;
  for (const int seed : {1, 2}) {
    const Json settings{{"teacher", "weak"}, {"query", "random"}, {"answers", 2}, {"seed", seed}};
    mean += EngineClient().run_teach_with_simulator(settings)["metrics"]["score"].get<double>() / 2;
  }
  EXPECT_DOUBLE_EQ(local_result["metrics"]["score"]["random"], mean);

  EngineClient client;
  client.send_request("open", make_source());
  const Json job_result = EngineClient().run_experiment(client.send_request("claim"));
  EXPECT_TRUE(client.send_request("claim").is_null());
  EXPECT_THAT([&] { client.send_request("deliver", {{"result", local_result}}); },
              throws_input_error("not part of this experiment"));
  client.send_request("deliver", {{"result", job_result}});
  EXPECT_EQ(client.run_until_idle(), local_result);
}

TEST(CompareLabTest, RejectsInvalidSettingsOnOpen) {
  const auto make_open_call = [](const Json& changes) {
    return [changes] { EngineClient().send_request("open", make_source(changes)); };
  };
  EXPECT_THAT(make_open_call({{"values", "regret,wisdom"}}), throws_input_error("not \"wisdom\""));
  EXPECT_THAT(make_open_call({{"values", "regret,regret"}}), throws_input_error("twice"));
  EXPECT_THAT(make_open_call({{"base", "teacher=human"}}),
              throws_input_error("needs a simulated teacher"));
  EXPECT_THAT(make_open_call({{"base", "teacher.goal=fly"}}), throws_input_error("not \"fly\""));
  EXPECT_THAT(make_open_call({{"base", "garden"}}), throws_input_error("name=value"));
}

TEST(SlowCompareLabTest, PessimismRaisesTrueReturnUnderRewardHacking) {
  const Json metrics = EngineClient().run_experiment(
      make_source({{"seeds", 6},
                   {"along", "planning"},
                   {"vary", "pessimism"},
                   {"values", "0,1.5"},
                   {"base",
                    "reward=linear model=simulator teacher=oracle teacher.goal=careful "
                    "query=random answers=6"}}))["metrics"];
  EXPECT_GT(metrics["learned_return"]["0"], metrics["true_return"]["0"]);
  EXPECT_GT(metrics["true_return"]["1.5"], metrics["true_return"]["0"]);
}

}  // namespace
}  // namespace unfog
