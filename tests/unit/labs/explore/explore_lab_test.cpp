#include "support/engine_client.h"

namespace unfog {
namespace {

Json run_explore(const Json& settings, bool interactive = false) {
  return EngineClient().run_experiment(
      {{"lab", "explore"}, {"settings", settings}, {"watched", interactive}});
}

TEST(SlowExploreLabTest, RewardFreeMethodsSolveFourRoomsUnlikeRandomPolicy) {
  for (const auto& [method, episodes] :
       {std::pair("ucrl-rfe", 450), {"hf-ucrl-rfe", 250}, {"counts", 200}}) {
    const Json metrics = run_explore({{"method", method}, {"episodes", episodes}})["metrics"];
    EXPECT_LT(metrics["worst_gap"], 0.06) << method;
    EXPECT_EQ(metrics["coverage"], 1);
  }
  EXPECT_GT(run_explore({{"method", "random"}})["metrics"]["worst_gap"], 0.9);
}

TEST(ExploreLabTest, RotatedRoomsNeedFewEpisodes) {
  EXPECT_LT(run_explore({{"world", "rotated-rooms"}, {"episodes", 50}})["metrics"]["worst_gap"],
            0.05);
}

TEST(ExploreLabTest, ExcludesUnreachableCells) {
  // Two cells are walled off, and the last of the corridor is too far for the horizon.
  const Json metrics = run_explore(
      {{"map", "S...#./#####."}, {"horizon", 3}, {"slip", 0}, {"episodes", 40}})["metrics"];
  EXPECT_EQ(metrics["cells"], 3);
  EXPECT_EQ(metrics["coverage"], 1);
  EXPECT_EQ(metrics["worst_gap"], 0);
  EXPECT_EQ(run_explore({{"map", "S"}, {"episodes", 1}})["metrics"]["worst_gap"], 0);
}

TEST(ExploreLabTest, NormalizesMapAndReportsInvalidSettings) {
  const auto digest = [](const char* map) {
    return run_explore({{"map", map}, {"episodes", 9}})["digest"];
  };
  EXPECT_EQ(digest("s.#\r\n\r\n...\r\n"), digest("S.#/..."));
  for (const auto& [settings, expected_message] : std::vector<std::pair<Json, std::string>>{
           {{{"map", "S../../..."}}, "Row 2 of the map has 2 tiles; expected 3"},
           {{{"map", "S../.?."}}, "Row 2 of the map is \".?.\", with an unknown tile in column 2"},
           {{{"map", ".../..."}}, "no start"},
           {{{"map", "/"}}, "no start"},
           {{{"map", "S../..S"}}, "a start at row 1, column 1 and another at row 2, column 3"},
           {{{"map", "S" + std::string(64, '.')}}, "1 row of 65 tiles; expected at most 64"},
           {{{"goal", "12,1"}}, "outside the map"},
           {{{"goal", "3"}}, "a row and a column"},
           {{{"reward", "+"}}, "expected 11 rows of 11 tiles"},
           {{{"method", "icm"}}, "does not explore four-rooms"},
           {{{"rivals", "counts,nobody"}}, "\"nobody\" does not explore"},
           {{{"episodes", 100000}, {"horizon", 51}}, "limit of 5,000,000 steps"}}) {
    EXPECT_THAT([given = settings] { run_explore(given); }, throws_input_error(expected_message));
  }
}

TEST(ExploreLabTest, NewTaskUsesNoNewDataAndIsStoredInLink) {
  const Json settings{{"map", "S../.#./..."}, {"episodes", 60}, {"slip", 0}, {"horizon", 8}};
  EngineClient client;
  client.send_request("open", {{"lab", "explore"}, {"settings", settings}, {"watched", true}});
  for (int step = 0; step < 20; ++step) client.send_request("step");
  client.send_request(
      "nudge", {{"name", "dab"}, {"value", "1,1"}});  // the top-right cell, during exploration
  const Json clicked = client.run_until_idle();
  EXPECT_EQ(clicked["settings"]["goal"], Json::array({1, 3}));
  EXPECT_EQ(clicked["metrics"]["return"], 6);
  EXPECT_EQ(EngineClient().run_experiment({{"link", clicked["link"]}}), clicked);

  client.send_request("nudge", {{"name", "brush"}, {"value", "Cost"}});
  client.send_request("nudge", {{"name", "dab"}, {"value", "0,1"}});
  const Json painted = client.run_until_idle();
  EXPECT_EQ(painted["settings"]["reward"], ".-+/.../...");
  EXPECT_EQ(painted["metrics"]["return"], 5);
  for (const char* name : {"real_steps", "worst_gap", "coverage"})
    EXPECT_EQ(painted["metrics"][name], run_explore(settings)["metrics"][name]);
}

TEST(ExploreLabTest, RejectsInvalidCommands) {
  EngineClient client;
  client.send_request("open", {{"lab", "explore"}, {"settings", {{"world", "acrobot"}}}});
  const auto send_command = [&](const char* name, const char* value) {
    return [=, &client] { client.send_request("nudge", {{"name", name}, {"value", value}}); };
  };
  EXPECT_THAT(send_command("jump", ""), throws_input_error("no control \"jump\""));
  EXPECT_THAT(send_command("brush", "Lava"), throws_input_error("brush is \"Lava\""));
  EXPECT_THAT(send_command("draw", ""), throws_input_error("acrobot has no maze"));
}

TEST(ExploreLabTest, MazeEditorKeepsOneStart) {
  EngineClient client;
  client.send_request("open", {{"lab", "explore"}, {"settings", {{"map", "S../.../..."}}}});
  for (const auto& [name, value] : {std::pair("draw", ""),
                                    {"dab", "0,0"},
                                    {"dab", "-1,1"},
                                    {"dab", "9,9"},
                                    {"brush", "Start"},
                                    {"dab", "1,-1"}})
    client.send_request("nudge", {{"name", name}, {"value", value}});
  EXPECT_EQ(client.send_request("view")["tools"][1]["controls"][0]["value"], ".../.#./..S");
}

TEST(ExploreLabTest, RunsEveryContinuousEnvironment) {
  for (const char* world_name : {"point-maze", "mountaincar", "acrobot", "cartpole-swingup"}) {
    EngineClient client;
    client.send_request("open", {{"lab", "explore"},
                                 {"settings", {{"world", world_name}, {"horizon", 90}}},
                                 {"watched", true}});
    for (int step = 0; step < 24; ++step) client.send_request("step");
    client.send_request("nudge", {{"name", "surprise"}, {"value", ""}});
    client.send_request("step");
    EXPECT_EQ(client.send_request("view")["stage"].size(), 4U) << world_name;
    EXPECT_GT(client.send_request("data")[0]["size"], 60);
  }
}

#ifdef __EMSCRIPTEN__  // under the sanitizers these would take minutes
TEST(ExploreLabTest, IntrinsicRewardCoversPointMazeAndReachesGoal) {
  const Json curious =
      run_explore({{"world", "point-maze"}, {"episodes", 150}, {"goal", "9,9"}})["metrics"];
  EXPECT_GT(curious["coverage"], 0.85);
  EXPECT_GT(curious["return"], 40);
  const Json random = run_explore({{"world", "point-maze"},
                                   {"episodes", 150},
                                   {"goal", "9,9"},
                                   {"method", "random"}})["metrics"];
  EXPECT_LT(random["coverage"], 0.4);
  EXPECT_EQ(random["return"], 0);
}

#endif

TEST(SlowExploreLabTest, ContinuesWhileMazeEditorIsOpen) {
  for (const char* world_name : {"four-rooms", "point-maze"}) {
    const Json settings{{"world", world_name}, {"episodes", 2}, {"method", "random"}};
    EngineClient client;
    client.send_request("open", {{"lab", "explore"}, {"settings", settings}});
    client.send_request("nudge", {{"name", "draw"}, {"value", ""}});
    EXPECT_EQ(client.run_until_idle(), run_explore(settings)) << world_name;
  }
}

}  // namespace
}  // namespace unfog
