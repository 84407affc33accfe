#include "planning/extremal_trajectory_search.h"

#include "envs/environment.h"
#include "evaluation/simulated_teacher.h"
#include "planning/mpc.h"
#include "support/test_support.h"

namespace unfog {
namespace {

TEST(ExtremalTrajectorySearchTest, ImprovesOnInitialLibrary) {
  const auto environment = make_environment("driver");
  const PreferenceTask& task = environment->get_task();
  Random random(1);
  const RolloutEngine simulator(task, *environment);
  const TrajectoryLibrary initial =
      simulator.build_library(sample_diverse_controls(task, 2048, random));
  const TrajectoryLibrary extremal =
      ExtremalTrajectorySearch(initial, simulator, false, random).run_to_completion();
  float mean_improvement = 0;
  for (int i = 0; i < 50; ++i) {
    const PlanningObjective objective{sample_true_weights(4, random).cast<float>()};
    const float improvement = objective.compute_values(extremal).maxCoeff() -
                              objective.compute_values(initial).maxCoeff();
    EXPECT_GT(improvement, -0.1);
    mean_improvement += improvement / 50;
  }
  EXPECT_GT(mean_improvement, 0.05);
}

}  // namespace
}  // namespace unfog
