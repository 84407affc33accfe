#include "preferences/acquisition.h"

#include "preferences/smc_posterior.h"
#include "support/test_support.h"

namespace unfog {
namespace {

// Half of the samples have weight 1, and half have weight -1.
PosteriorSamples make_opposed_samples() {
  const auto broadcast = [](float value) { return std::vector<Float4>(2, splat(value)); };
  return {to_batch(Eigen::RowVector2f(1, -1).replicate(1, 4)), broadcast(1.000001F),
          broadcast(1e-6F), broadcast(1)};
}

TEST(AcquisitionTest, InformationGainMatchesClosedForm) {
  const auto gain = [&](float difference) {
    return compute_information_gain(make_opposed_samples(),
                                    Eigen::VectorXf::Constant(1, difference));
  };
  EXPECT_NEAR(gain(0), 0, 1e-4);
  EXPECT_NEAR(gain(25), 1, 1e-4);
  EXPECT_NEAR(gain(std::log(3.F)), 1 - 0.811278, 1e-4);  // 1 − H(3/4)
}

TEST(AcquisitionTest, IdenticalClipsScoreOnVolumeRemovalButNotDisagreement) {
  Random random(1);
  const auto evaluate = [&](const char* rule, float difference) {
    return make_acquisition(rule, SmcPosterior(1, 1), {}, true, random)
        .evaluate(make_opposed_samples(), Eigen::VectorXf::Constant(1, difference),
                  Eigen::VectorXf::Zero(1));
  };
  EXPECT_NEAR(evaluate("volume", 0), 0.5, 1e-4);
  EXPECT_NEAR(evaluate("disagreement", 0), 0, 1e-3);
  EXPECT_NEAR(evaluate("disagreement", std::log(3.F)), 0.25, 1e-4);
}

}  // namespace
}  // namespace unfog
