#include "evaluation/planner_evaluation.h"

#include "support/test_support.h"

namespace unfog {
namespace {

TEST(PlannerEvaluationTest, PetsSolvesEveryTaskWithTrueDynamics) {
  for (const auto& [name, min_return] : {std::pair("cartpole-continuous", 200.0),
                                         {"cartpole", 500},
                                         {"cartpole-swingup", 180},
                                         {"pendulum", -300},
                                         {"mountaincar", -140},
                                         {"mountaincar-continuous", 90},
                                         {"acrobot", -160},
                                         {"toy", 95.3}}) {
    PlannerEvaluation evaluation(make_environment(Suite::kControl, name),
                                 make_environment(Suite::kControl, name), 2, 1);
    while (!evaluation.is_done()) evaluation.step();
    EXPECT_GE(evaluation.get_mean_return(), min_return) << name;
  }
}

}  // namespace
}  // namespace unfog
