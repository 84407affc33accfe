#include "exploration/model_based_explorer.h"

#include <numeric>

#include "envs/environment.h"
#include "labs/common/model_views.h"
#include "support/test_support.h"

namespace unfog {
namespace {

struct ExplorationResult {
  double final_position_error = 0;  // After an open-loop rollout of a full episode.
  float initial_fog = 0, final_fog = 0, fog_at_start = 0, fog_far_away = 0;
};

ExplorationResult run_exploration(bool use_disagreement) {
  const auto environment = make_environment("driver");
  const PreferenceTask& task = environment->get_task();
  ModelBasedExplorer explorer(task, make_exploration_ensemble(task, 3),
                              use_disagreement ? "disagreement" : "random", 3);
  const auto compute_mean_fog = [&](const Box& box) {
    const std::vector<float> values = build_model_fog(explorer, box).values;
    return std::accumulate(values.begin(), values.end(), 0.F) / static_cast<float>(values.size());
  };
  ExplorationResult result{.initial_fog = compute_mean_fog({-2, -2, 2, 2})};
  while (!explorer.has_enough_data())
    explorer.learn_from_episode(environment->rollout(explorer.make_policy()));
  while (!explorer.is_done()) explorer.finalize_training();
  result.final_fog = compute_mean_fog({-2, -2, 2, 2});
  result.fog_at_start = compute_mean_fog({-0.3F, -0.6F, 0.3F, 0.6F});
  result.fog_far_away = compute_mean_fog({40, 40, 50, 50});

  Random random(1);
  const Eigen::MatrixXf test_controls = sample_diverse_controls(task, 100, random);
  for (const auto& controls : test_controls.colwise()) {
    const Trajectory predicted =
        RolloutEngine(task, explorer.get_model()).predict_trajectory(controls.cast<double>());
    const Trajectory expected =
        environment->rollout(make_open_loop_policy(task, predicted.actions));
    result.final_position_error +=
        (predicted.states - expected.states).col(task.get_step_count()).head(2).norm() / 100;
  }
  return result;
}

TEST(SlowModelBasedExplorerTest, ReducesUncertaintyAndOutperformsRandomExploration) {
  const ExplorationResult disagreement = run_exploration(true);
  EXPECT_GT(disagreement.initial_fog, 0.95);
  EXPECT_LT(disagreement.final_fog, 0.1);
  EXPECT_LT(disagreement.fog_at_start, 0.01);
  EXPECT_GT(disagreement.fog_far_away, 0.5);
  EXPECT_LT(disagreement.final_position_error, 0.04);  // A quarter of the lane width.
  EXPECT_LT(2 * disagreement.final_position_error, run_exploration(false).final_position_error);
}

}  // namespace
}  // namespace unfog
