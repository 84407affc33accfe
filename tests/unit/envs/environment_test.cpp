#include "envs/environment.h"

#include "envs/episode.h"
#include "planning/rollout.h"
#include "support/test_support.h"

namespace unfog {
namespace {

// Conformance checks for every registered environment.
void check_environment(Suite suite, const std::string& name) {
  SCOPED_TRACE(name);
  const auto environment = make_environment(suite, name);
  const auto run_episode = [&] {
    Random random(1);
    Episode episode(*environment, random);
    while (!episode.is_done())
      episode.step(*environment, environment->sample_action(random), random);
    return episode;
  };
  ASSERT_GT(environment->get_info().max_episode_steps, 0);
  const Episode episode = run_episode();
  EXPECT_LE(episode.get_step_count(), environment->get_info().max_episode_steps);
  EXPECT_TRUE(episode.get_states().allFinite());
  EXPECT_TRUE(episode.get_states() == run_episode().get_states());
  EXPECT_EQ(environment->observe(episode.get_state()).size(),
            environment->get_spec().get_state_dim());
  EXPECT_EQ(std::ssize(environment->render(episode.get_states(), "left").actors.back().poses),
            episode.get_step_count() + 1);
}

TEST(EnvironmentTest, EveryEnvironmentRunsReproducibleEpisodes) {
  for (const Suite suite :
       {Suite::kPreference, Suite::kControl, Suite::kExploration, Suite::kLocomotion}) {
    for (const std::string& name : get_environment_names(suite))
      run_if_mujoco_available([&] { check_environment(suite, name); });
  }
}

TEST(EnvironmentTest, RejectsNameFromAnotherSuite) {
  EXPECT_THAT([] { make_environment(Suite::kLocomotion, "driver"); },
              throws_input_error("\"driver\"; expected one of walker"));
}

// Conformance checks for every preference task.
void check_preference_task(const std::string& name) {
  SCOPED_TRACE(name);
  const auto environment = make_environment(name);
  const PreferenceTask& task = environment->get_task();
  Random random(1);
  const Eigen::VectorXd controls = sample_uniform_controls(task, 1, random).cast<double>();
  const Trajectory real = environment->rollout(make_open_loop_policy(task, controls));
  // `rollout` defaults to the same noise.
  const RolloutEngine simulator =
      RolloutEngine(task, *environment).with_scenario(task.initial_state, Random(0));
  EXPECT_LT((simulator.predict_trajectory(controls).states - real.states).cwiseAbs().maxCoeff(),
            1e-3);
  EXPECT_EQ(task.compute_features(real).size(), task.get_feature_count());
  EXPECT_EQ(std::ssize(environment->render_clip(real, "left").actors.back().poses),
            task.get_step_count() + 1);
  for (const RewardPreset& preset : environment->get_info().reward_presets)
    EXPECT_EQ(std::ssize(preset.weights), environment->get_true_features().get_feature_count());
  EXPECT_EQ(environment->render_overview({}).camera.size(), 1U);
}

TEST(EnvironmentTest, PreferenceTasksConform) {
  for (const std::string& name : get_preference_environment_names())
    run_if_mujoco_available([&] { check_preference_task(name); });
}

}  // namespace
}  // namespace unfog
