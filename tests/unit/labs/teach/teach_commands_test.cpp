// Teach's commands (history edits, demonstrations, map editing) and its tasks other than Driver.
#include "support/engine_client.h"

namespace unfog {
namespace {

using testing::HasSubstr;

Json send_command(EngineClient& client, const std::string& name, const std::string& value = "") {
  client.send_request("nudge", {{"name", name}, {"value", value}});
  return client.run_until_idle();
}

// Returns a record of an oracle's answers with `teacher` set to human.
Json make_human_record(Json settings) {
  EngineClient client;
  settings["teacher"] = "oracle";
  client.run_teach_with_simulator(settings);
  Json file = Json::parse(client.send_request("snapshot")["file"].get<std::string>());
  file["settings"]["teacher"] = "human";
  return file;
}

TEST(SlowTeachHistoryTest, EditMatchesEditedRecordAndCanBeUndone) {
  for (const char* task : {"driver", "pendulum"}) {
    Json file = make_human_record({{"task", task}, {"answers", 3}});
    EngineClient client;
    const Json before = client.run_experiment({{"file", file.dump()}});
    file["events"][0]["choice"] = "equal";
    file["events"].erase(1);
    send_command(client, "answer.1", "equal");
    EXPECT_EQ(send_command(client, "answer.2", "remove"),
              EngineClient().run_experiment({{"file", file.dump()}}))
        << task;
    EXPECT_THAT([&] { send_command(client, "answer.3", "left"); },
                throws_input_error("does not take"));
    EXPECT_THAT([&] { send_command(client, "steer.1"); }, throws_input_error("has no control"));
    client.send_request("undo");
    client.send_request("undo");
    EXPECT_EQ(client.run_until_idle(), before) << task;
  }
}

TEST(TeachHistoryTest, FlagsContradictoryAnswer) {
  Json file = make_human_record({{"reward", "linear"}, {"answers", 14}, {"query", "random"}});
  EngineClient client;
  EXPECT_THAT(client.run_experiment({{"file", file.dump()}})["metrics"]["flagged"],
              testing::IsEmpty());
  const Json first = file["events"][0];
  for (int copy = 0; copy < 5; ++copy) file["events"].push_back(first);
  file["events"][16]["choice"] = first["choice"] == "left" ? "right" : "left";
  EXPECT_EQ(client.run_experiment({{"file", file.dump()}})["metrics"]["flagged"],
            Json::array({17}));
  send_command(client, "history", "flagged");
  const Json entries = client.send_request("view")["history"][0]["memories"];
  ASSERT_EQ(entries.size(), 1U);
  EXPECT_EQ(entries[0]["title"], "Answer 17");
  EXPECT_EQ(entries[0]["scenes"].size(), 2U);
}

TEST(SlowTeachDemonstrationTest, TrainsEveryRewardModelAndRoundTripsThroughLink) {
  for (const char* reward : {"linear", "neural", "hybrid"}) {
    for (const auto& [binding, caption] :
         {std::pair{"Clockwise", "Spins clockwise"}, {"Anticlockwise", "Spins anticlockwise"}}) {
      EngineClient client;
      client.run_teach_with_simulator({{"task", "pendulum"}, {"reward", reward}});
      send_command(client, "steer");
      send_command(client, binding, "down");
      const Json result = send_command(client, "keep");
      EXPECT_EQ(result["metrics"]["demonstrations"], 1);
      EXPECT_EQ(result["metrics"]["answers"], 0);
      EXPECT_EQ(client.send_request("view")["behaviour"][0]["caption"], caption) << reward;
      EXPECT_EQ(EngineClient().run_experiment({{"link", result["link"]}}), result);
    }
  }
}

TEST(MapEditorTest, AnswersUseTheirOriginalMap) {
  EngineClient client;
  const Json taught = client.run_experiment(
      {{"file",
        make_human_record({{"task", "garden"}, {"reward", "linear"}, {"answers", 6}}).dump()}});
  send_command(client, "paint");
  send_command(client, "brush", "Water");
  send_command(client, "dab", "0,0");
  const std::string map = client.send_request("view")["tools"][1]["controls"][0]["value"];
  EXPECT_THAT(map, HasSubstr("/pppppwp.lll/"));
  const Json moved =
      client.run_experiment({{"link", taught["link"]}, {"settings", {{"map", map}}}});
  EXPECT_EQ(moved["metrics"]["weights"], taught["metrics"]["weights"]);
  EXPECT_EQ(client.run_experiment({{"link", moved["link"]}})["settings"]["map"], map);
}

TEST(MapEditorTest, UndoRestoresEarlierMapsBeforeRemovingAnswer) {
  EngineClient client;
  client.run_experiment(
      {{"file",
        make_human_record({{"task", "garden"}, {"reward", "linear"}, {"answers", 3}}).dump()}});
  const auto paint_map = [&](const char* map) {
    const Json link = client.send_request("snapshot")["link"];
    return client.run_experiment({{"link", link}, {"settings", {{"map", map}}}, {"reuse", true}});
  };
  const auto undo_change = [&] {
    client.send_request("undo");
    const Json result = client.run_until_idle();
    return std::pair(result["settings"]["map"].get<std::string>(),
                     result["metrics"]["answers"].get<int>());
  };
  send_command(client, "answer.1", "remove");
  paint_map("ppp/lll/www");
  const Json painted = paint_map("ppp/lll/fff");
  EXPECT_THAT(undo_change(), testing::Pair("ppp/lll/www", 2));
  EXPECT_THAT(undo_change(), testing::Pair("", 2));
  EXPECT_THAT(undo_change(), testing::Pair("", 3));
  EXPECT_THAT(undo_change(), testing::Pair("", 2));

  client.run_experiment({{"link", painted["link"]}});  // as after a reload
  EXPECT_THAT(undo_change(), testing::Pair(HasSubstr("/ppppp"), 2));
  EXPECT_EQ(undo_change().second, 1);
}

TEST(SlowTeachTransferTest, SecondGoalNeedsNoRealSteps) {
  const auto make_request = [](const char* goal) {
    return Json{
        {"settings",
         {{"task", "pendulum"}, {"teacher", "oracle"}, {"teacher.goal", goal}, {"answers", 12}}},
        {"reuse", true}};
  };
  EngineClient client;
  const Json first = client.run_experiment(make_request("spin"))["metrics"];
  const Json second = client.run_experiment(make_request("hold"))["metrics"];
  EXPECT_GT(first["new_real_steps"], 3000);
  EXPECT_EQ(second["new_real_steps"], 0);
  EXPECT_GT(first["score"], 0.85);
  EXPECT_GT(second["score"], 0.85);
}

TEST(TeachClipsTest, ImaginedClipsCauseNoRealCrashes) {
  const auto metrics = [](const char* clips) {
    return EngineClient().run_teach_with_simulator({{"task", "garden"},
                                                    {"reward", "linear"},
                                                    {"teacher", "oracle"},
                                                    {"clips", clips},
                                                    {"answers", 12}})["metrics"];
  };
  const Json imagined = metrics("imagined");
  const Json acted = metrics("acted");
  EXPECT_GT(imagined["crashes_shown"], 0);
  EXPECT_EQ(imagined["crashes"], 0);
  EXPECT_EQ(imagined["question_steps"], 0);
  EXPECT_GT(acted["crashes"], 0);
  EXPECT_EQ(acted["question_steps"], 12 * 2 * 48);
}

// One step fits at most 100 answers.
TEST(TeachHistoryTest, UndoDuringInitialFitRefitsNeuralReward) {
  Json file = make_human_record({{"task", "pendulum"}, {"answers", 2}});
  while (file["events"].size() < 100) file["events"].push_back(Json(file["events"][0]));
  const Json expected = EngineClient().run_experiment({{"file", file.dump()}});
  file["events"].push_back(Json(file["events"][1]));
  EngineClient client;
  client.send_request("open", {{"file", file.dump()}});
  while (client.send_request("view")["headline"] != "Weighing the answers")
    client.send_request("step");
  client.send_request("step");
  client.send_request("undo");
  EXPECT_EQ(client.run_until_idle(), expected);
}

}  // namespace
}  // namespace unfog
