#include "engine/engine.h"

#include "engine/link.h"
#include "engine/registry.h"
#include "support/engine_client.h"
#include "support/record_fixtures.h"

namespace unfog {
namespace {

TEST(EngineTest, ErrorReplyHasMessageAndCode) {
  Engine engine;
  EXPECT_EQ(engine.handle_request(R"({"op": "view"})"),
            R"({"error":"No experiment is open.","code":"invalid_state"})");
  for (const char* request : {"{", "{}", R"({"op": 1})", R"({"op": "open"})"})
    EXPECT_EQ(Json::parse(engine.handle_request(request))["code"], "invalid_request") << request;
}

TEST(EngineTest, RejectsUnknownOperation) {
  EXPECT_THAT([] { EngineClient().send_request("fly"); },
              throws_input_error(ErrorCode::kUnknownName,
                                 "Unknown operation \"fly\"; expected one of list,"));
}

TEST(EngineTest, RejectsOperationsThatLabDoesNotImplement) {
  EngineClient client;
  client.send_request("open", {{"lab", "bandits"}});
  for (const char* operation : {"answer", "undo", "export", "publication"}) {
    EXPECT_THAT([&] { client.send_request(operation); },
                throws_input_error(ErrorCode::kInvalidState, "The lab bandits"))
        << operation;
  }
  EXPECT_TRUE(client.send_request("checkpoint").empty());
  EXPECT_EQ(client.send_request("resume"), false);
}

TEST(EngineTest, ResetsDependentSettingsOnlyOnRequest) {
  const auto get_method_after_change = [](bool reset_dependents) {
    Engine engine;
    const Json source{{"link", "#v=1&lab=select&method=oful"},
                      {"settings", {{"instance", "trap"}}}};
    engine.handle_request(
        Json{{"op", "open"}, {"source", source}, {"reset_dependents", reset_dependents}}.dump());
    return Json::parse(
        engine.handle_request(R"({"op": "snapshot"})"))["value"]["settings"]["method"];
  };
  EXPECT_EQ(get_method_after_change(false), "oful");
  EXPECT_EQ(get_method_after_change(true), "auto");
}

TEST(EngineTest, ListGivesDefaultLinksAndNumericRanges) {
  for (const Json& lab : EngineClient().send_request("list")) {
    const auto name = lab.at("name").get<std::string>();
    EXPECT_EQ(decode_link(lab.at("link").get<std::string>()), make_record(name, {}));
    for (const Json& setting : lab.at("settings")) {
      const bool has_range = setting.at("accepts").get<std::string>().contains(" from ");
      EXPECT_EQ(setting.at("low").is_number(), has_range) << setting;
      EXPECT_EQ(setting.at("high").is_null(), !has_range) << setting;
      if (setting.at("name") != "seed") continue;
      EXPECT_EQ(setting.at("low"), 0) << name;
      EXPECT_EQ(setting.at("high"), 4'294'967'295) << name;
    }
  }
}

TEST(EngineTest, SnapshotReportsWhetherRecordHasLog) {
  EngineClient client;
  client.send_request("open", {{"lab", "teach"}});
  EXPECT_EQ(client.send_request("snapshot")["has_log"], false);
  client.send_request("open", {{"link", read_fixture_link()}});
  EXPECT_EQ(client.send_request("snapshot")["has_log"], true);
}

}  // namespace
}  // namespace unfog
