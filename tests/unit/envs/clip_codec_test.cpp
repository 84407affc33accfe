#include "envs/clip_codec.h"

#include "models/neural_ensemble.h"
#include "planning/rollout.h"
#include "support/test_support.h"

namespace unfog {
namespace {

class ClipCodecTest : public testing::Test {
 protected:
  Eigen::VectorXd sample_controls() {
    return quantize_controls(sample_uniform_controls(task, 1, random));
  }

  // The largest error of coding a clip, in tolerances.
  double compute_codec_error(const Trajectory& clip) {
    const Eigen::VectorXd errors =
        (decode_clip(*environment, encode_clip(*environment, clip)).states - clip.states)
            .cwiseAbs()
            .rowwise()
            .maxCoeff();
    double max_error = 0;
    for (int i = 0; i < task.get_state_dim(); ++i)
      max_error = std::max(max_error, errors[i] / task.state_variables[i].tolerance);
    return max_error;
  }

  std::unique_ptr<Environment> environment = make_environment("driver");
  const PreferenceTask& task = environment->get_task();
  Random random{1};
};

TEST_F(ClipCodecTest, SimulatedClipNeedsNoResidual) {
  const Trajectory clip = RolloutEngine(task, *environment).predict_trajectory(sample_controls());
  const EncodedClip encoded = encode_clip(*environment, clip);
  EXPECT_THAT(encoded.residuals, testing::Each(testing::IsEmpty()));
  EXPECT_EQ(decode_clip(*environment, encoded).actions, clip.actions);
}

TEST_F(ClipCodecTest, PreservesClipsOfInaccurateModel) {
  for (int seed = 0; seed < 10; ++seed) {
    NeuralEnsemble untrained(task, {.member_count = 2}, Random(seed));
    const Trajectory predicted =
        RolloutEngine(task, untrained).predict_trajectory(sample_controls());
    const Trajectory real = environment->rollout(make_open_loop_policy(task, predicted.actions));
    ASSERT_GT((predicted.states - real.states).cwiseAbs().maxCoeff(), 1);
    EXPECT_LE(compute_codec_error(predicted), 1 + 1e-9);
  }
}

TEST_F(ClipCodecTest, EncodesAnyInitialStateAndNoise) {
  for (int trial = 0; trial < 50; ++trial) {
    Trajectory clip = environment->rollout(
        make_open_loop_policy(task, sample_uniform_controls(task, 1, random).cast<double>()));
    clip.states += (std::exp(random.sample_uniform(-8, 1)) *
                    make_normal_matrix(task.get_state_dim(), task.get_step_count() + 1, random))
                       .cast<double>();
    EXPECT_LE(compute_codec_error(clip), 1 + 1e-9);
  }
}

TEST_F(ClipCodecTest, RejectsInvalidFields) {
  const auto decode_with = [&](auto corrupt) {
    EncodedClip encoded = encode_clip(
        *environment, environment->rollout(make_open_loop_policy(task, sample_controls())));
    corrupt(encoded);
    return [this, encoded] { decode_clip(*environment, encoded); };
  };
  EXPECT_THAT(decode_with([](EncodedClip& encoded) { encoded.start.clear(); }),
              throws_input_error("start"));
  EXPECT_THAT(decode_with([](EncodedClip& encoded) { encoded.controls[3] = 51; }),
              throws_input_error("controls"));
  EXPECT_THAT(decode_with([](EncodedClip& encoded) { encoded.controls.pop_back(); }),
              throws_input_error("controls"));
  EXPECT_THAT(decode_with([](EncodedClip& encoded) { encoded.residuals[0].resize(51); }),
              throws_input_error("residuals"));
  EXPECT_THAT(decode_with([](EncodedClip& encoded) { encoded.residuals[0] = {2'000'000'000}; }),
              throws_input_error("residuals"));
}

TEST(ClipCodecOpenLoopTest, MatchesEncodingOfSimulatedClip) {
  Random random(3);
  for (const std::string& name : get_preference_environment_names()) {
    run_if_mujoco_available([&] {
      const auto environment = make_environment(name);
      const Eigen::VectorXf controls = sample_diverse_controls(environment->get_task(), 1, random);
      const Trajectory real = environment->rollout(
          make_open_loop_policy(environment->get_task(), quantize_controls(controls)));
      EXPECT_EQ(encode_open_loop(environment->get_task(), controls),
                encode_clip(*environment, real))
          << name;
    });
  }
}

}  // namespace
}  // namespace unfog
