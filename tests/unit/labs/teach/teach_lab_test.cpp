// Teach, through the interface that hosts call.
#include "support/engine_client.h"

namespace unfog {
namespace {

TEST(SlowTeachTest, LearnsLinearRewardAndPolicyInLearnedModel) {
  EngineClient client;
  const Json result = client.run_experiment({{"settings",
                                              {{"reward", "linear"},
                                               {"teacher", "oracle"},
                                               {"teacher.weights", {0.5, -0.3, 0.3, -0.75}}}}});
  EXPECT_EQ(result["metrics"]["answers"], 20);
  EXPECT_EQ(result["metrics"]["real_steps"], 3200);
  EXPECT_GT(result["metrics"]["alignment"], 0.98);
  EXPECT_GT(result["metrics"]["score"], 0.9);
  EXPECT_LT(result["link"].get<std::string>().size(), 1800U);
  const Json view = client.send_request("view");
  EXPECT_EQ(view["estimates"][0]["verdict"], "Stay in lane");
  EXPECT_EQ(view["estimates"][3]["verdict"], "Avoid the other car");
  EXPECT_THAT(view["behaviour"][0]["caption"].get<std::string>(), testing::EndsWith(" lane"));
}

TEST(TeachTest, SymbolicModelRecoversCarDynamics) {
  EngineClient client;
  const Json metrics = client.run_experiment({{"settings",
                                               {{"model", "symbolic"},
                                                {"reward", "linear"},
                                                {"teacher", "oracle"},
                                                {"answers", 15}}}})["metrics"];
  EXPECT_LE(metrics["real_steps"], 400);
  EXPECT_GT(metrics["score"], 0.9);
  EXPECT_THAT(client.send_request("view")["formulas"][0]["formulas"][0]["text"].get<std::string>(),
              testing::HasSubstr("cos(theta)"));
}

TEST(SlowTeachTest, InformationGainOutperformsRandomQueries) {
  EngineClient client;
  double mean_advantage = 0;
  for (int seed = 0; seed < 6; ++seed) {
    const auto alignment = [&](const char* query) {
      return client
          .run_teach_with_simulator({{"teacher", "weak"},
                                     {"reward", "linear"},
                                     {"seed", seed},
                                     {"query", query},
                                     {"answers", 12}})["metrics"]["alignment"]
          .get<double>();
    };
    mean_advantage += (alignment("information") - alignment("random")) / 6;
  }
  EXPECT_GT(mean_advantage, 0.05);
}

TEST(TeachTest, InteractiveModeMatchesBatchModeAndAddsBaseline) {
  EngineClient client;
  const Json settings{{"reward", "linear"}, {"teacher", "weak"}, {"answers", 4}};
  const Json batch_result = client.run_teach_with_simulator(settings);
  EXPECT_EQ(client.run_teach_with_simulator(settings, true), batch_result);
  EXPECT_EQ(client.send_request("view")["plots"][0]["series"][2]["y"].size(), 5U);
  EXPECT_NE(client.run_teach_with_simulator(
                {{"reward", "linear"}, {"teacher", "weak"}, {"answers", 4}, {"seed", 2}})["digest"],
            batch_result["digest"]);
}

TEST(TeachTest, UndoRestoresStateAndQuestion) {
  EngineClient client;
  client.run_teach_with_simulator({});
  client.answer_question("left");
  const Json before = client.answer_question("equal");
  const Json asked = client.get_question();
  EXPECT_NE(client.answer_question("right")["digest"], before["digest"]);
  client.send_request("undo");
  EXPECT_EQ(client.run_until_idle(), before);
  EXPECT_EQ(client.get_question()["left"], asked["left"]);
}

TEST(TeachTest, SkipIsRecordedButNotCounted) {
  EngineClient client;
  client.run_teach_with_simulator({});
  const Json before = client.answer_question("left");
  const Json after = client.answer_question("skip");
  EXPECT_EQ(after["digest"], before["digest"]);
  EXPECT_THAT(client.send_request("view")["status"].get<std::string>(),
              testing::StartsWith("1 answers, 1 skipped"));
  EXPECT_EQ(EngineClient().run_experiment({{"link", after["link"]}})["metrics"]["skipped"], 1);
}

TEST(TeachTest, ResumesFromLinkOrFile) {
  EngineClient first;
  first.run_teach_with_simulator({{"seed", 9}});
  for (const char* choice : {"left", "skip", "right"}) first.answer_question(choice);
  const Json saved = first.send_request("snapshot");
  const Json later = first.answer_question("left");
  for (const char* form : {"link", "file"}) {
    EngineClient second;
    second.run_experiment({{form, saved[form]}});
    EXPECT_EQ(second.answer_question("left"), later);
  }
}

TEST(TeachTest, SettingsChangeKeepsHumanAnswersAndRegeneratesSimulatedOnes) {
  EngineClient client;
  client.run_teach_with_simulator({});
  const Json taught = client.answer_question("left")["link"];
  EXPECT_EQ(client.run_experiment(
                {{"link", taught},
                 {"settings", {{"seed", 2}, {"query", "random"}}}})["metrics"]["answers"],
            1);
  EXPECT_EQ(client.send_request("open",
                                {{"link", taught}, {"settings", {{"teacher", "weak"}}}})["dropped"],
            1);

  const Json simulated =
      client.run_teach_with_simulator({{"teacher", "weak"}, {"answers", 3}})["link"];
  EXPECT_EQ(
      client.run_experiment({{"link", simulated}, {"settings", {{"seed", 2}}}}),
      EngineClient().run_teach_with_simulator({{"teacher", "weak"}, {"answers", 3}, {"seed", 2}}));
}

TEST(TeachTest, InvalidInputLeavesStateUnchanged) {
  EngineClient client;
  EXPECT_THAT([&] { client.send_request("view"); }, throws_input_error("No experiment is open"));
  client.run_teach_with_simulator({});
  EXPECT_THAT([&] { client.send_request("undo"); }, throws_input_error("no answer to undo"));
  const Json old_question = client.get_question()["id"];
  const Json before = client.answer_question("left");
  EXPECT_THAT(
      [&] { client.send_request("answer", {{"question", old_question}, {"choice", "left"}}); },
      throws_input_error("does not match the current question id"));
  EXPECT_THAT([&] { client.answer_question("both"); },
              throws_input_error("is not one of left, right, equal, skip"));
  EXPECT_THAT(
      [&] { client.send_request("open", {{"link", "#v=1&lab=teach&teacher.weights=1,2"}}); },
      throws_input_error("must have 4 numbers"));
  EXPECT_THAT(
      [&] { client.send_request("open", {{"link", "#v=1&lab=teach&teacher.weights=0,0,0,0"}}); },
      throws_input_error("not all zero"));
  EXPECT_THAT([&] { client.send_request("open", {{"link", 3}}); }, throws_input_error("malformed"));
  EXPECT_EQ(client.run_until_idle(), before);
}

TEST(TeachTest, StatusReportsConvergenceOfLinearReward) {
  const auto status_after = [](int answers) {
    EngineClient client;
    client.run_teach_with_simulator(
        {{"reward", "linear"}, {"teacher", "oracle"}, {"answers", answers}});
    Json file = Json::parse(client.send_request("snapshot")["file"].get<std::string>());
    file["settings"]["teacher"] = "human";
    client.run_experiment({{"file", file.dump()}});
    return client.send_request("view")["status"].get<std::string>();
  };
  EXPECT_THAT(status_after(3), testing::Not(testing::HasSubstr("add little")));
  EXPECT_THAT(status_after(25), testing::HasSubstr("25 answers, and more would add little"));
}

}  // namespace
}  // namespace unfog
