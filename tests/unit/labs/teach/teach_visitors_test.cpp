// Teach's defaults, with simulated visitors who judge by the poses.
#include "support/engine_client.h"
#include "support/visit.h"

namespace unfog {
namespace {

Visitor find_visitor(const std::vector<Visitor>& visitors, const std::string& wish) {
  return *std::ranges::find(visitors, wish,
                            [](const Visitor& visitor) { return visitor.wish.name; });
}

TEST(SlowTeachVisitorTest, LearnsRoadWishesInLearnedModelAndStatesThem) {
  VisitRunner runner;
  for (const auto& [wish, statement] : {std::pair{"left-lane", "Keeps to the left lane"},
                                        {"stop", "Slows to a stop"},
                                        {"fast", "Drives fast"}}) {
    const VisitResult result =
        runner.run_visit(find_visitor(make_road_visitors(false), wish), {}, 14, 0);
    EXPECT_TRUE(result.is_satisfied.back()) << wish;
    EXPECT_LE(result.absurd_pair_count, 1) << wish;
    EXPECT_THAT(runner.get_lab().build_view().estimates,
                testing::Contains(testing::Field(&WeightEstimate::more, statement)));
  }
}

TEST(SlowTeachVisitorTest, AnswersOverturnThePrior) {
  VisitRunner runner;
  const VisitResult result = runner.run_visit(find_visitor(make_road_visitors(false), "reverse"),
                                              {{"model", "simulator"}}, 24, 0);
  EXPECT_FALSE(result.is_satisfied.front());
  EXPECT_TRUE(result.is_satisfied.back());
  EXPECT_THAT(runner.get_lab().build_view().behaviour[0].caption, testing::StartsWith("Reverses"));
}

TEST(SlowTeachVisitorTest, LearnsInTheGardenAndInUnseenTraffic) {
  EXPECT_TRUE(VisitRunner()
                  .run_visit(find_visitor(make_garden_visitors(), "flowers"),
                             {{"task", "garden"}, {"model", "simulator"}}, 12, 0)
                  .is_satisfied.back());
  EXPECT_TRUE(
      VisitRunner()
          .run_visit(find_visitor(make_road_visitors(true), "stop"), {{"task", "traffic"}}, 14, 0)
          .is_satisfied.back());
}

TEST(SlowTeachVisitorTest, FirstGuessIsSensible) {
  for (const std::string task : {"driver", "garden"}) {
    const Visitor visitor =
        (task == "garden" ? make_garden_visitors() : make_road_visitors(false))[0];
    for (const char* seed : {"1", "2", "3"}) {
      VisitRunner runner;
      const VisitResult result =
          runner.run_visit(visitor, {{"task", task}, {"model", "simulator"}, {"seed", seed}}, 0, 0);
      EXPECT_EQ(result.convergence_answer_count, -1);
      EXPECT_FALSE(visitor.is_absurd(ObservedClip(runner.get_lab().build_view().behaviour[0])))
          << task << " " << seed;
    }
  }
}

TEST(SlowTeachQuestionTest, ClipsShareStartAndCameraAndLookDifferent) {
  for (const char* task : {"driver", "traffic", "garden", "pendulum", "cartpole"}) {
    EngineClient client;
    client.run_teach_with_simulator({{"task", task}});
    for (const char* choice : {"left", "equal", "right"}) {
      const Json question = client.get_question();
      EXPECT_EQ(question["left"]["camera"], question["right"]["camera"]) << task;
      const Json& left = question["left"]["actors"];
      const Json& right = question["right"]["actors"];
      for (std::size_t actor = 0; actor < left.size(); ++actor) {
        for (const int axis : {0, 1})
          EXPECT_EQ(left[actor]["poses"][0][axis], right[actor]["poses"][0][axis]) << task;
      }
      EXPECT_NE(left.back()["poses"], right.back()["poses"]) << task;
      client.answer_question(choice);
    }
  }
}

TEST(SlowTeachBonusTest, BonusChangesTheEpisodesThatAreAskedAbout) {
  const auto run = [](int bonus) {
    return EngineClient().run_teach_with_simulator({{"teacher", "oracle"},
                                                    {"clips", "episodes"},
                                                    {"bonus", bonus},
                                                    {"answers", 4}})["metrics"];
  };
  const Json greedy = run(0);
  const Json exploring = run(3);
  EXPECT_EQ(greedy["question_steps"], 4 * 2 * 50);
  EXPECT_NE(greedy["behaviour"], exploring["behaviour"]);
}

}  // namespace
}  // namespace unfog
