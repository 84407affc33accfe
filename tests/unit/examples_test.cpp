// Tests the environment and the lab that docs/extending.md adds, which no registry lists.
#include <nlohmann/json.hpp>

#include "envs/clip_codec.h"
#include "labs/common/lab.h"
#include "planning/rollout.h"
#include "support/test_support.h"

namespace unfog {

std::unique_ptr<Environment> make_puck(const EnvironmentOptions& options);
LabDescriptor make_coin_descriptor();

namespace {

TEST(ExamplesTest, PuckRolloutMatchesSimulationAndClipRoundTrips) {
  const auto environment = make_puck({});
  Random random(1);
  const Eigen::VectorXd controls =
      quantize_controls(sample_uniform_controls(environment->get_task(), 1, random));
  const Trajectory recorded_clip =
      environment->rollout(make_open_loop_policy(environment->get_task(), controls));
  EXPECT_LT(
      (RolloutEngine(environment->get_task(), *environment).predict_trajectory(controls).states -
       recorded_clip.states)
          .norm(),
      1e-4);
  EXPECT_EQ(decode_clip(*environment, encode_clip(*environment, recorded_clip)).states,
            recorded_clip.states);
  EXPECT_EQ(std::ssize(environment->render_clip(recorded_clip, "left").actors.back().poses),
            recorded_clip.states.cols());
}

TEST(ExamplesTest, CoinLabEstimatesHeadsProbability) {
  const LabDescriptor descriptor = make_coin_descriptor();
  const auto lab =
      descriptor.create({descriptor.name, Settings(descriptor.settings)}, {.is_interactive = true});
  while (lab->is_busy()) lab->step();
  EXPECT_NEAR(lab->get_metrics()["estimate"], 0.7, 0.05);
  EXPECT_EQ(lab->build_view().stage.size(), 3U);
}

}  // namespace
}  // namespace unfog
