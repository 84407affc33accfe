
#include "support/engine_client.h"

namespace unfog {
namespace {

Json make_source(const std::string& lab, const Json& settings, bool is_interactive = true) {
  return {{"lab", lab}, {"settings", settings}, {"watched", is_interactive}};
}

// Runs trials [begin, end) of `source` as a worker does. Unlike claiming, this also works for a
// quick experiment.
Json run_job(Json source, int begin, int end) {
  source.erase("watched");
  source["job"] = {begin, end};
  return EngineClient().run_experiment(source);
}

std::vector<Json> claim_all_jobs(EngineClient& client) {
  std::vector<Json> jobs;
  for (Json job = client.send_request("claim"); !job.is_null(); job = client.send_request("claim"))
    jobs.push_back(job);
  return jobs;
}

// Trials `begin` to `end` come from two jobs. They are submitted in either order, before and
// after a local step; the first is submitted twice.
void expect_independent_of_jobs(const std::string& lab, const Json& settings, int begin, int end) {
  const Json source = make_source(lab, settings);
  SCOPED_TRACE(source.dump());
  EngineClient local_client;
  const Json expected = local_client.run_experiment(source);
  const int middle = (begin + end) / 2;
  const std::array results{run_job(source, begin, middle), run_job(source, middle, end)};
  for (const int first : {0, 1}) {
    EngineClient client;
    client.send_request("open", source);
    client.send_request("deliver", {{"result", results[first]}});
    client.send_request("step");
    client.send_request("view");
    for (const int index : {1 - first, first})
      client.send_request("deliver", {{"result", results[index]}});
    EXPECT_EQ(client.run_until_idle(), expected);
    EXPECT_EQ(client.send_request("view"), local_client.send_request("view"));
  }
}

TEST(ComparisonLabTest, LectureLabsAreIndependentOfJobs) {
  expect_independent_of_jobs("bandits", {{"rounds", 10}, {"seeds", 3}}, 9, 19);
  expect_independent_of_jobs("bandits", {{"problem", "hill"}, {"rounds", 10}, {"seeds", 3}}, 3, 6);
  expect_independent_of_jobs("routes", {{"trips", 3}, {"seeds", 3}}, 4, 9);
  expect_independent_of_jobs("information", {{"seeds", 3}}, 2, 5);
  expect_independent_of_jobs("information", {{"problem", "position"}, {"seeds", 2}}, 2, 4);
  expect_independent_of_jobs("information",
                             {{"problem", "mapping"}, {"map", "S../.#./..."}, {"seeds", 3}}, 3, 6);
}

TEST(ComparisonLabTest, SelectAndCautionAreIndependentOfJobs) {
  expect_independent_of_jobs("select", {{"instance", "trap"}, {"rounds", 30}, {"seeds", 3}}, 4, 9);
  expect_independent_of_jobs(
      "select", {{"show", "phases"}, {"instance", "trap"}, {"rounds", 30}, {"row", 9}}, 7, 33);
  for (const char* study : {"offline", "online"})
    expect_independent_of_jobs("caution", {{"study", study}, {"episodes", 3}, {"seeds", 4}}, 1, 3);
}

TEST(SlowComparisonLabTest, ExpensiveLabsAreIndependentOfJobs) {
  expect_independent_of_jobs("routes", {{"problem", "obstacles"}, {"seeds", 2}}, 4, 8);
  expect_independent_of_jobs("imitation", {{"seeds", 2}}, 5, 10);
  expect_independent_of_jobs("deep-sea", {{"size", 4}, {"episodes", 2}, {"seeds", 2}}, 4, 50);
  expect_independent_of_jobs("planning", {{"size", 8}, {"simulations", 4}, {"seeds", 2}}, 4, 51);
  expect_independent_of_jobs("rates", {{"gap", 100}, {"seeds", 3}}, 1, 3);
  expect_independent_of_jobs(
      "compare", {{"values", "random"}, {"base", "model=simulator answers=1"}, {"seeds", 3}}, 1, 3);
}

TEST(ComparisonLabTest, EveryLabHandsOutDisjointJobsWhenTheRunIsLong) {
  for (const char* lab : {"bandits", "deep-sea", "routes", "information", "planning", "imitation",
                          "select", "caution", "rates", "compare"}) {
    EngineClient client;
    client.send_request("open", make_source(lab, {{"seeds", 1000}}));
    const std::vector<Json> jobs = claim_all_jobs(client);
    ASSERT_GE(jobs.size(), 2U) << lab;
    for (std::size_t i = 1; i < jobs.size(); ++i)
      EXPECT_EQ(jobs[i]["job"][1], jobs[i - 1]["job"][0]) << lab;
  }
  EngineClient client;
  client.send_request("open", make_source("select", {{"show", "phases"}}, false));
  EXPECT_GE(claim_all_jobs(client).size(), 8U);
}

TEST(ComparisonLabTest, QuickRunsHandOutNoJobs) {
  for (const Json& source :
       {make_source("caution", Json::object()), make_source("information", Json::object()),
        make_source("bandits", {{"problem", "hill"}}),
        make_source("select", {{"seeds", 1000}}, false),
        make_source("bandits", {{"seeds", 1000}}, false)}) {
    EngineClient client;
    client.send_request("open", source);
    EXPECT_TRUE(client.send_request("claim").is_null()) << source;
  }
}

TEST(ComparisonLabTest, JobResultsDoNotInterruptTheAnimationOfTheFirstSeed) {
  const Json source = make_source("bandits", {{"rounds", 10}, {"seeds", 2}});
  std::array<EngineClient, 2> clients;
  for (EngineClient& client : clients) {
    client.send_request("open", source);
    EXPECT_GT(client.send_request("step")["pause"], 0.01);
  }
  clients[0].send_request("deliver", {{"result", run_job(source, 7, 14)}});
  for (const char* key : {"status", "stage", "plots", "sheets"})
    EXPECT_EQ(clients[0].send_request("view").at(key), clients[1].send_request("view").at(key))
        << key;
}

TEST(ComparisonLabTest, RejectsForeignOrCorruptResultsAndInvalidRanges) {
  const Json source = make_source("information", {{"seeds", 2}});
  Json result = run_job(source, 2, 4);
  EngineClient client;
  const auto submit_result = [&] { client.send_request("deliver", {{"result", result}}); };
  client.send_request("open", source);
  client.send_request("nudge", {{"name", "answers"}, {"value", "A"}});
  EXPECT_THAT(submit_result, throws_input_error("not part of this experiment"));
  client.send_request("open", make_source("caution", Json::object()));
  EXPECT_THAT(submit_result, throws_input_error("not part of this experiment"));

  client.send_request("open", source);
  result["metrics"]["trials"].get_ref<std::string&>().resize(100);
  EXPECT_THAT(submit_result, throws_input_error("0 readable trials; expected 2"));

  for (const auto& range : {std::pair{1, 3}, {3, 3}, {2, 5}})
    EXPECT_THAT([&] { run_job(source, range.first, range.second); },
                throws_input_error("2 <= begin < end <= 4"));
  EXPECT_THAT([] { run_job({{"lab", "teach"}}, 1, 2); }, throws_input_error("takes no job"));
}

}  // namespace
}  // namespace unfog
