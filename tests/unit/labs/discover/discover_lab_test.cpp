
#include "support/engine_client.h"

namespace unfog {
namespace {

Json run_discover(EngineClient& client, Json settings, bool interactive = false) {
  settings["trials"] = 2;
  return client.run_experiment(
      {{"lab", "discover"}, {"settings", settings}, {"watched", interactive}});
}

std::string get_equation(const Json& result, int row) {
  return result["metrics"]["equations"][row].get<std::string>();
}

TEST(SlowDiscoverLabTest, BalancesCartPoleAfterThirtySteps) {
  EngineClient client;
  const Json result = run_discover(client, {{"steps", 30}});
  EXPECT_EQ(result["metrics"]["real_steps"], 30);
  EXPECT_EQ(result["metrics"]["return"], 200);
  EXPECT_EQ(get_equation(result, 0), "Δx = 0.02*x_dot");
}

TEST(DiscoverLabTest, ExtrapolatesToOptimumOfScalarIntegrator) {
  EngineClient client;
  const Json result = run_discover(client, {{"task", "toy"}, {"steps", 500}});
  EXPECT_GE(result["metrics"]["return"], 94);
  EXPECT_LT(result["metrics"]["error_outside"], 1e-3);
}

TEST(DiscoverLabTest, RefitsAfterGravityChangeAndReplaysFromLink) {
  EngineClient client;
  const Json before = run_discover(client, {{"task", "pendulum"}, {"steps", 20}});
  EXPECT_THAT(get_equation(before, 1), testing::HasSubstr("0.75*sin(theta)"));
  client.send_request("nudge", {{"name", "gravity"}, {"value", "0.4"}});
  for (int step = 0; step < 40; ++step) client.send_request("step");
  client.send_request("nudge", {{"name", "push"}, {"value", "left"}});
  const Json after = client.run_until_idle();
  EXPECT_THAT(client.send_request("view")["formulas"][0]["formulas"][1]["text"].get<std::string>(),
              testing::HasSubstr("sin(theta)"));
  EXPECT_THAT(get_equation(after, 1), testing::Not(testing::HasSubstr("0.75*")));
  EXPECT_GT(after["metrics"]["real_steps"], 170);
  EXPECT_EQ(EngineClient().run_experiment({{"link", after["link"]}}), after);
}

TEST(SlowDiscoverLabTest, InteractiveModeAddsNeuralModelWithoutChangingResult) {
  EngineClient client;
  const Json settings{{"task", "toy"}, {"steps", 8}};
  const Json headless = run_discover(client, settings);
  EXPECT_EQ(run_discover(client, settings, true), headless);
  const Json plots = client.send_request("view")["plots"];
  for (const Json& plot : plots) {
    EXPECT_EQ(plot["series"][1]["name"], "Networks");
    EXPECT_EQ(plot["series"][1]["x"], Json({5, 8}));
  }
}

TEST(DiscoverLabTest, RejectsInvalidInterventions) {
  EngineClient client;
  const Json before = run_discover(client, {{"task", "toy"}, {"steps", 5}});
  const auto send_command = [&](const char* name, const char* value) {
    return [=, &client] { client.send_request("nudge", {{"name", name}, {"value", value}}); };
  };
  EXPECT_THAT(send_command("push", "up"), throws_input_error("left or right"));
  EXPECT_THAT(send_command("gravity", "0"), throws_input_error("a number from 0.1 to 5"));
  EXPECT_THAT(send_command("task", "pendulum"),
              throws_input_error("no control \"task\"; expected one of push"));
  EXPECT_EQ(client.run_until_idle(), before);
  Json file = Json::parse(client.send_request("snapshot")["file"].get<std::string>());
  file["events"] = {
      {{"type", "nudge"}, {"step", 2'000'000'000}, {"name", "push"}, {"value", "left"}}};
  EXPECT_THAT([&] { client.send_request("open", {{"file", file.dump()}}); },
              throws_input_error("is 2000000000; expected 0 to 5"));
}

// These fixtures were released. Never change them: add a version and a migration instead.
TEST(DiscoverLabTest, OpensVersion1Record) {
  EngineClient client;
  const std::string link = read_test_data("v1/discover-link.txt");
  client.send_request("open", {{"link", link.substr(0, link.find('\n'))}});
  const Json file = Json::parse(client.send_request("snapshot")["file"].get<std::string>());
  const Json released = Json::parse(read_test_data("v1/discover-record.json"));
  EXPECT_EQ(file["events"], released["events"]);
  for (const auto& [name, value] : released["settings"].items())
    EXPECT_EQ(file["settings"][name], value) << name;
}

}  // namespace
}  // namespace unfog
