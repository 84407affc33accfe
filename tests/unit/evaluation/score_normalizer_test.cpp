#include "evaluation/score_normalizer.h"

#include "evaluation/simulated_teacher.h"
#include "planning/mpc.h"
#include "support/test_support.h"

namespace unfog {
namespace {

constexpr CemConfig kCemConfig{
    .population_size = 64, .iteration_count = 12, .initial_stddev = 0.5F};

TEST(ScoreNormalizerTest, ScoreIsZeroForRandomPolicyAndOneForOptimalPlan) {
  const auto environment = make_environment("driver");
  const PreferenceTask& task = environment->get_task();
  Random random(1);
  const Eigen::VectorXd true_weights = sample_true_weights(4, random);
  const ScoreNormalizer normalizer(*environment, environment->get_true_features(), true_weights);
  const auto compute_score = [&](const Eigen::VectorXf& controls) {
    return normalizer.compute_score(
        environment->rollout(make_open_loop_policy(task, controls.cast<double>())));
  };
  double mean = 0;
  for (int episode = 0; episode < 1000; ++episode) {
    const double value = compute_score(sample_uniform_controls(task, 1, random));
    ASSERT_LT(value, 1);
    mean += value / 1000;
  }
  EXPECT_NEAR(mean, 0, 0.03);
  const RolloutEngine simulator(task, *environment);
  EXPECT_NEAR(
      compute_score(
          plan_from_library(simulator.build_library(sample_diverse_controls(task, 4096, random)), 4,
                            simulator, {true_weights.cast<float>()}, kCemConfig, random)
              .controls),
      0.99, 0.012);
}

}  // namespace
}  // namespace unfog
