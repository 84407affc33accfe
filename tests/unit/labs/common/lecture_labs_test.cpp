#include "support/engine_client.h"

namespace unfog {
namespace {

Json run_lab(const std::string& lab, const Json& settings) {
  return EngineClient().run_experiment({{"lab", lab}, {"settings", settings}})["metrics"];
}

double compute_mean_metric(const std::string& lab, Json settings, const std::string& metric,
                           int seed_count) {
  double total = 0;
  for (int seed = 1; seed <= seed_count; ++seed) {
    settings["seed"] = seed;
    total += run_lab(lab, settings)[metric].get<double>() / seed_count;
  }
  return total;
}

TEST(LectureLabsTest, EachMethodOutperformsItsBaseline) {
  const auto compute_ratio = [](const std::string& lab, Json settings, const std::string& metric,
                                const char* method, const char* baseline, int seed_count) {
    settings["method"] = method;
    const double method_mean = compute_mean_metric(lab, settings, metric, seed_count);
    settings["method"] = baseline;
    return method_mean / compute_mean_metric(lab, settings, metric, seed_count);
  };
  EXPECT_LT(compute_ratio("routes", Json::object(), "late_regret", "thompson", "greedy", 4), 0.5);
  EXPECT_LT(compute_ratio("routes", {{"problem", "obstacles"}}, "first_route", "psmp", "lazysp", 6),
            0.8);
  EXPECT_LT(compute_ratio("information", {{"problem", "mapping"}}, "travel", "greedy", "random", 1),
            0.5);
  EXPECT_LT(
      compute_ratio("information", {{"problem", "position"}}, "entropy", "greedy", "random", 12),
      0.7);
  EXPECT_LT(
      compute_ratio("bandits", {{"problem", "hill"}}, "regret", "one-point", "no-baseline", 4),
      0.8);
  EXPECT_LT(compute_ratio("bandits", {{"means", "0.3,0.5,0.7"}}, "regret", "ids", "ucb", 2), 0.6);
  EXPECT_LT(compute_mean_metric("bandits", {{"feedback", "full"}}, "regret", 8),
            compute_mean_metric("bandits", Json::object(), "regret", 8));
}

TEST(LectureLabsTest, LinkReproducesUserCommands) {
  const auto run_with_commands = [](const std::string& lab, const Json& settings,
                                    const std::string& name,
                                    const std::vector<std::string>& values) {
    EngineClient client;
    client.send_request("open", {{"lab", lab}, {"settings", settings}, {"watched", true}});
    for (const std::string& value : values)
      client.send_request("nudge", {{"name", name}, {"value", value}});
    const Json result = client.run_until_idle();
    EXPECT_EQ(EngineClient().run_experiment({{"link", result["link"]}}), result);
    return std::pair(result, client.send_request("view"));
  };
  EXPECT_EQ(run_with_commands("bandits", {{"problem", "play"}, {"means", "1,0"}, {"rounds", 3}},
                              "pull", {"A", "B", "A"})
                .second["headline"],
            "You won 2, with a regret of 1.0");
  EXPECT_EQ(
      run_with_commands("information", {{"seeds", 1}}, "answers", {"aBDRFc"}).second["headline"],
      "Is it the penguin?");
  // A demonstration through the mud implies that mud has no cost.
  const Json mud_result = run_with_commands("imitation", {{"method", "inverse-rl"}}, "walk",
                                            std::vector<std::string>(8, "E"))
                              .first;
  EXPECT_EQ(mud_result["settings"]["shown"], "EEEEEEEE");
  EXPECT_LT(mud_result["metrics"]["score"], 0.9);
  std::vector<std::string> wall;
  for (int row = -7; row <= 7; ++row) wall.push_back("0," + std::to_string(row));
  EXPECT_TRUE(run_with_commands("routes", {{"problem", "obstacles"}}, "dab", wall)
                  .first["metrics"]["length"]
                  .is_null());
}

TEST(LectureLabsTest, RejectedCommandChangesNothing) {
  EngineClient client;
  const Json settings{{"problem", "play"}, {"plays", "AB"}};
  const Json expected =
      client.run_experiment({{"lab", "bandits"}, {"settings", settings}, {"watched", true}});
  const auto make_command_call = [&](const char* name, const char* value) {
    return [&client, name, value] {
      client.send_request("nudge", {{"name", name}, {"value", value}});
    };
  };
  EXPECT_THAT(make_command_call("walk", "N"), throws_input_error("expected one of pull, again"));
  EXPECT_THAT(make_command_call("pull", "Z"), throws_input_error("a capital letter from A to E"));
  EXPECT_EQ(client.send_request("result"), expected);

  client.send_request("open", {{"lab", "deep-sea"}});
  EXPECT_THAT(make_command_call("pull", "A"), throws_input_error("has no control \"pull\""));
}

TEST(LectureLabsTest, RejectsInvalidSettings) {
  EXPECT_THAT(
      [] { run_lab("bandits", {{"method", "bayes-optimal"}}); },
      throws_input_error("method is bayes-optimal; with these settings, expected one of thompson"));
  EXPECT_THAT([] { run_lab("bandits", {{"problem", "play"}, {"plays", "AZ"}}); },
              throws_input_error("a capital letter"));
  EXPECT_THAT([] { run_lab("imitation", {{"shown", "NEX"}}); },
              throws_input_error("N, E, S and W"));
  EXPECT_THAT([] { run_lab("routes", {{"problem", "obstacles"}, {"map", "..."}}); },
              throws_input_error("15 rows of 25"));
}

}  // namespace
}  // namespace unfog
