#include "preferences/pretraining.h"

#include "support/test_support.h"

namespace unfog {
namespace {

// Two rows are strongly autocorrelated, and ten are white noise.
TEST(PretrainingTest, KeepsAutocorrelatedInputsAndDropsNoise) {
  constexpr int kSteps = 50;
  Random random(1);
  Eigen::MatrixXf observations = make_normal_matrix(12, 20 * kSteps, random);
  for (int index = 0; index < observations.cols(); ++index) {
    if (index % kSteps > 0)
      observations.col(index).head(2) =
          0.98F * observations.col(index - 1).head(2) + 0.2F * observations.col(index).head(2);
  }
  for (const char* method : {"prediction", "contrast"}) {
    const Eigen::MatrixXf encoder = pretrain_encoder(method, observations, kSteps, random);
    EXPECT_GT(encoder.topRows(2).squaredNorm(), 10 * encoder.bottomRows(10).squaredNorm())
        << method;
  }
}

}  // namespace
}  // namespace unfog
