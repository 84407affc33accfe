#include "preferences/random_feature_reward.h"

#include "support/preference_fixture.h"

namespace unfog {
namespace {

TEST(RandomFeatureRewardTest, OutperformsLinearModelOnNonlinearReward) {
  PreferenceFixture fixture("pendulum");
  std::vector<Trajectory> episodes(16);
  for (Trajectory& clip : episodes) clip = fixture.sample_clip();
  RandomFeatureReward neural_model(
      fixture.task, RewardInputEncoder(fixture.task, episodes, "none", 0, 1), fixture.library, 1);
  LinearReward weights(fixture.task, fixture.library, 1);
  const auto sample_pair = [&] {
    const auto true_return = [](const Trajectory& clip) {
      return -clip.states.row(1).cwiseAbs().sum();
    };
    const Trajectory left = fixture.sample_clip();
    const Trajectory right = fixture.sample_clip();
    return fixture.make_pair(
        left, right, true_return(left) > true_return(right) ? Choice::kLeft : Choice::kRight);
  };
  for (int i = 0; i < 60; ++i) {
    const ObservationLabel pair = sample_pair();
    neural_model.add(pair);
    weights.add(pair);
  }
  neural_model.fit();
  const auto accuracy = [&](const RewardModel& model) {
    const Eigen::VectorXf model_weights = model.get_weights();
    double right = 0;
    for (int i = 0; i < 200; ++i) {
      const ObservationLabel pair = sample_pair();
      const float return_difference = model_weights.dot(model.compute_features(pair.clips[0]) -
                                                        model.compute_features(pair.clips[1]));
      right += static_cast<double>((return_difference > 0) == (pair.choice == Choice::kLeft)) / 200;
    }
    return right;
  };
  const double learned = accuracy(neural_model);
  EXPECT_GT(learned, 0.9);
  EXPECT_GT(learned, accuracy(weights) + 0.04);

  // Rollouts, the library and the fit must use the same features.
  const Eigen::VectorXf controls = fixture.library.controls.col(7);
  const RolloutEngine rollout_engine(fixture.task, *fixture.environment,
                                     neural_model.get_feature_map());
  const Eigen::VectorXf predicted =
      rollout_engine.evaluate_controls(rollout_engine.get_start(), controls).features;
  EXPECT_TRUE(predicted.isApprox(neural_model.get_library().features.col(7), 1e-3F));
  EXPECT_TRUE(predicted.isApprox(
      neural_model.compute_features(
          RewardObservation(fixture.task).compute_step_features(fixture.run_episode(controls))),
      1e-3F));
}

}  // namespace
}  // namespace unfog
