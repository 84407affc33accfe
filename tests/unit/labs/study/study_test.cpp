#include "support/engine_client.h"

namespace unfog {
namespace {

// Runs a participant's session, and returns the snapshot after `count` answers.
Json run_participant(Json settings, int count, int milliseconds) {
  EngineClient client;
  settings["role"] = "participant";
  client.run_experiment({{"lab", "study"}, {"settings", settings}});
  for (int i = 0; i < count; ++i)
    client.send_request("answer", {{"question", client.get_question()["id"]},
                                   {"choice", i % 3 == 0 ? "left" : "right"},
                                   {"milliseconds", milliseconds + i}});
  return client.send_request("snapshot");
}

Json get_events(const Json& snapshot) {
  return Json::parse(snapshot["file"].get<std::string>())["events"];
}

TEST(StudyTest, RepeatsSwapSidesAndFinishedStudyRejectsUndo) {
  for (const char* pairs : {"fixed", "adaptive"}) {
    const Json done = run_participant({{"questions", 5}, {"repeats", 2}, {"pairs", pairs}}, 7, 900);
    const Json answers = get_events(done);
    for (const auto& [first, repeat] : {std::pair(0, 2), {3, 6}}) {
      EXPECT_EQ(answers[repeat]["left"], answers[first]["right"]);
      EXPECT_EQ(answers[repeat]["right"], answers[first]["left"]);
    }
    EngineClient client;
    EXPECT_EQ(client.run_experiment({{"link", done["link"]}})["metrics"]["finished"], true);
    EXPECT_THAT([&] { client.send_request("undo"); }, throws_input_error("no answer to undo"));
  }
}

TEST(StudyTest, QueryRuleChangesAdaptivePairsAndId) {
  const auto get_id = [](const Json& settings) {
    return EngineClient().run_experiment(
        {{"lab", "study"}, {"settings", settings}})["metrics"]["study"];
  };
  const Json implicit{{"pairs", "adaptive"}};
  const Json information{{"pairs", "adaptive"}, {"query", "information"}};
  const Json thompson{{"pairs", "adaptive"}, {"query", "thompson"}};
  EXPECT_EQ(get_id(information), get_id(implicit));
  EXPECT_NE(get_id(thompson), get_id(implicit));
  const Json expected = get_events(run_participant(implicit, 3, 900));
  EXPECT_EQ(get_events(run_participant(information, 3, 900)), expected);
  EXPECT_NE(get_events(run_participant(thompson, 3, 900)), expected);
}

TEST(PoolTest, CountsEachLabellerOnceAndReportsRejections) {
  const Json study{{"questions", 4}, {"repeats", 0}};
  const std::string early = run_participant(study, 2, 900)["link"];
  EngineClient participant;
  participant.run_experiment({{"link", early}});
  participant.answer_question("right");
  participant.answer_question("left");
  const Json complete = participant.send_request("snapshot");
  const std::string other = run_participant(study, 4, 2000)["link"];
  const Json results{
      {{"source", "early"}, {"link", early}},
      {{"source", "foreign"}, {"link", run_participant({{"questions", 5}}, 1, 700)["link"]}},
      {{"source", "whole"}, {"file", complete["file"]}},
      {{"source", "again"}, {"link", complete["link"]}},
      {{"source", "cut"}, {"link", other.substr(0, other.size() - 9)}},
      {{"source", "invitation"}, {"link", "#v=1&lab=study&role=participant"}},
      {{"source", "other"}, {"link", other}}};
  const Json metrics =
      EngineClient().run_experiment({{"lab", "pool"}, {"results", results}})["metrics"];
  EXPECT_EQ(metrics["answers"], 8);
  EXPECT_EQ(metrics["agreement"], 1);
  EXPECT_EQ(metrics["labellers"][0]["name"], "whole");
  EXPECT_EQ(metrics["study"], EngineClient().run_experiment(
                                  {{"lab", "study"}, {"settings", study}})["metrics"]["study"]);
  std::map<std::string, std::string> reasons;
  for (const Json& entry : metrics["set_aside"]) reasons[entry["source"]] = entry["cause"];
  using testing::HasSubstr;
  using testing::Pair;
  EXPECT_THAT(
      reasons,
      testing::UnorderedElementsAre(
          Pair("early", HasSubstr("count once")), Pair("again", HasSubstr("count once")),
          Pair("foreign", HasSubstr("another study: questions is 5, not 4; repeats is 2, not 0")),
          Pair("cut", HasSubstr("cut short")), Pair("invitation", HasSubstr("no answers"))));
}

TEST(PoolTest, FlagsRandomLabellersAndRecoversWeights) {
  const Json metrics = EngineClient().run_experiment(
      {{"lab", "pool"}, {"settings", {{"simulated", 20}, {"seed", 77}}}})["metrics"];
  EXPECT_GT(metrics["alignment"], 0.97);
  for (const Json& labeller : metrics["labellers"])
    EXPECT_EQ(labeller["flagged"],
              labeller["name"].get<std::string>().starts_with("simulated clicker"))
        << labeller["name"];
}

// The values are those of the version 1 release.
TEST(StudyTest, Version1IdIsStable) {
  const Json organiser{{"link", "#v=1&lab=study&instructions=Pick%20the%20safer%20drive."}};
  EXPECT_EQ(EngineClient().run_experiment(organiser)["metrics"]["study"], "s395c1e7d");
  const Json results{{{"source", "p1"}, {"file", read_test_data("v1/study-record.json")}}};
  EXPECT_EQ(
      EngineClient().run_experiment({{"lab", "pool"}, {"results", results}})["metrics"]["study"],
      "s754190c5");
}

// These fixtures were released and must not change: add a format version and a migration instead.
TEST(StudyTest, OpensVersion2Fixtures) {
  for (const std::string name : {"study", "label"}) {
    const std::string file = read_test_data("v2/" + name + "-record.json");
    for (const Json& source :
         {Json{{"link", read_test_data("v2/" + name + "-link.txt")}}, Json{{"file", file}}}) {
      EngineClient client;
      EXPECT_EQ(client.run_experiment(source)["metrics"]["answers"], 3);
      const Json actual = Json::parse(client.send_request("snapshot")["file"].get<std::string>());
      const Json expected = Json::parse(file);
      for (const char* key : {"participant", "revision", "events"})
        EXPECT_EQ(actual[key], expected[key]) << key;
      for (const auto& [setting, value] : expected["settings"].items())
        EXPECT_EQ(actual["settings"][setting], value) << setting;
    }
  }
  EngineClient client;
  const Json invited = client.run_experiment({{"link", read_test_data("v2/invitation-link.txt")}});
  EXPECT_EQ(invited["settings"]["instructions"], "Pick the safer drive.");
  EXPECT_EQ(invited["settings"]["name"], "ana");
}

TEST(StudyTest, OpensVersion1Fixtures) {
  for (const std::string name : {"study", "label"}) {
    EngineClient client;
    const std::string link = read_test_data("v1/" + name + "-link.txt");
    const Json released = Json::parse(read_test_data("v1/" + name + "-record.json"));
    for (const Json& source :
         {Json{{"link", link.substr(0, link.find('\n'))}}, Json{{"file", released.dump()}}}) {
      EXPECT_EQ(client.run_experiment(source)["metrics"]["answers"], 3);
      const Json file = Json::parse(client.send_request("snapshot")["file"].get<std::string>());
      EXPECT_EQ(file["events"], released["events"]);
      for (const auto& [setting, value] : released["settings"].items())
        EXPECT_EQ(file["settings"][setting], value) << setting;
    }
  }
}

}  // namespace
}  // namespace unfog
