// Format versions of Teach, and the behaviour that its links carry.
#include "support/engine_client.h"

namespace unfog {
namespace {

TEST(TeachVersionTest, Version1LinkKeepsLinearRewardWhenSettingsChange) {
  const Json settings{{"model", "simulator"}, {"teacher", "weak"}, {"answers", 2}};
  const Json old_result =
      EngineClient().run_experiment({{"link", "#v=1&lab=teach"}, {"settings", settings}});
  Json linear = settings;
  linear["reward"] = "linear";
  EXPECT_EQ(old_result["digest"], EngineClient().run_experiment({{"settings", linear}})["digest"]);
  EXPECT_THAT(old_result["link"].get<std::string>(), testing::StartsWith("#v=1&"));
  const Json new_result = EngineClient().run_experiment({{"settings", settings}});
  EXPECT_NE(new_result["digest"], old_result["digest"]);
  EXPECT_THAT(new_result["link"].get<std::string>(), testing::StartsWith("#v=2&"));
}

TEST(TeachVersionTest, JobOfVersion1ComparisonKeepsItsVersion) {
  EngineClient client;
  client.send_request("open", {{"link", "#v=1&lab=compare"}});
  EXPECT_THAT(client.send_request("claim")["link"].get<std::string>(),
              testing::StartsWith("#v=1&"));
}

TEST(TeachSharingTest, LinksShowTheBehaviourBeforeAnyStep) {
  EngineClient sender;
  sender.run_teach_with_simulator({});
  EXPECT_EQ(sender.send_request("snapshot")["behaviour_link"], "");
  sender.answer_question("left");
  const Json snapshot = sender.send_request("snapshot");
  const Json sent = sender.send_request("view")["behaviour"][0]["actors"].back()["poses"];
  EXPECT_LT(snapshot["behaviour_link"].get<std::string>().size(), 300U);
  for (const Json& source : {Json{{"link", snapshot["link"]}}, Json{{"file", snapshot["file"]}},
                             Json{{"link", snapshot["behaviour_link"]}}}) {
    EngineClient receiver;
    receiver.send_request("open", source);
    const Json received = receiver.send_request("view")["stage"][0]["actors"].back()["poses"];
    ASSERT_EQ(received.size(), sent.size());
    for (std::size_t frame = 0; frame < sent.size(); ++frame)
      EXPECT_NEAR(received[frame][1].get<double>(), sent[frame][1].get<double>(), 0.006);
  }
}

TEST(TeachSharingTest, ChangeOfSettingsDropsTheStoredBehaviour) {
  EngineClient client;
  client.run_teach_with_simulator({});
  const Json link = client.answer_question("left")["link"];
  client.send_request("open", {{"link", link}, {"settings", {{"seed", 2}}}});
  EXPECT_EQ(client.send_request("snapshot")["behaviour_link"], "");
}

TEST(TeachSharingTest, DamagedBehaviourIsRejected) {
  EngineClient client;
  client.run_teach_with_simulator({});
  client.answer_question("left");
  Json file = Json::parse(client.send_request("snapshot")["file"].get<std::string>());
  file["behaviour"]["controls"] = {1, 2};
  EXPECT_THAT([&] { client.send_request("open", {{"file", file.dump()}}); },
              throws_input_error("Behaviour 1 is damaged"));
}

}  // namespace
}  // namespace unfog
