#include <numbers>

#include "engine/link.h"
#include "engine/record_file.h"
#include "envs/clip_codec.h"
#include "planning/rollout.h"
#include "support/engine_client.h"

namespace unfog {
namespace {

using HopperTest = MujocoTest;

TEST_F(HopperTest, StandsWithZeroActionAndDetectsFall) {
  const auto environment = make_environment("hopper");
  const PreferenceTask& task = environment->get_task();
  const Trajectory idle = environment->rollout(
      make_open_loop_policy(task, Eigen::VectorXd::Zero(task.get_action_sequence_size())));
  EXPECT_FALSE(environment->is_unsafe(idle));
  EXPECT_LT((idle.states.topRows(3).colwise() - task.initial_state.head(3)).cwiseAbs().maxCoeff(),
            0.1);
  const Trajectory leaning = environment->rollout(
      make_open_loop_policy(task, -Eigen::VectorXd::Ones(task.get_action_sequence_size())));
  EXPECT_TRUE(environment->is_unsafe(leaning));
  EXPECT_LT(task.compute_features(leaning)[3], 0);
}

TEST_F(HopperTest, StoredClipEqualsPlannedClip) {
  const auto environment = make_environment("hopper");
  Random random(1);
  const Eigen::MatrixXf all = sample_diverse_controls(environment->get_task(), 8, random);
  for (const auto& controls : all.colwise()) {
    const Trajectory planned = RolloutEngine(environment->get_task(), *environment)
                                   .predict_trajectory(controls.cast<double>());
    const Trajectory stored = decode_clip(*environment, encode_clip(*environment, planned));
    EXPECT_TRUE(stored.states.cast<float>() == planned.states.cast<float>());
  }
}

TEST_F(HopperTest, LearnsBackflipFromPreferences) {
  EngineClient client;
  client.run_experiment(
      {{"settings",
        {{"task", "hopper"}, {"teacher", "weak"}, {"teacher.goal", "backflip"}, {"seed", 11}}}});
  const Json states = client.send_request("export")["states"];
  const std::vector<double> last = states.back();
  EXPECT_NEAR(last[2], -2 * std::numbers::pi, 0.8);
  EXPECT_GT(last[1], 0.6);
  EXPECT_EQ(last[12], 0) << "It touched the floor with more than its foot.";
}

// A MuJoCo release with different dynamics would change the clips that users have labelled.
TEST_F(HopperTest, OpensVersion1Record) {
  const Record record = decode_record_file(read_test_data("v1/hopper-record.json"));
  const std::string link = read_test_data("v1/hopper-link.txt");
  EXPECT_EQ(decode_link(link.substr(0, link.find('\n'))), record);
  const auto environment = make_environment("hopper");
  std::vector<double> feature_norms;
  for (const Answer& answer : record.answers) {
    for (const EncodedClip* code : {&answer.left, &answer.right})
      feature_norms.push_back(
          environment->get_task().compute_features(decode_clip(*environment, *code)).norm());
  }
  EXPECT_THAT(feature_norms, testing::Pointwise(testing::DoubleNear(1e-4),
                                                std::vector{11.34334, 6.02712, 6.55009, 10.72559,
                                                            11.33004, 9.42420}));
}

}  // namespace
}  // namespace unfog
