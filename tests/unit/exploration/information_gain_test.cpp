#include "exploration/information_gain.h"

#include "support/test_support.h"

namespace unfog {
namespace {

// The expected number of noise-free questions when each is the most informative split of eight
// hypotheses.
double compute_mean_question_count(const Eigen::VectorXd& belief) {
  if (belief.maxCoeff() > 1 - 1e-12) return 0;
  Eigen::VectorXd best = Eigen::VectorXd::Zero(8);
  for (int split = 1; split < 128; ++split) {
    const Eigen::VectorXd yes =
        Eigen::VectorXd::NullaryExpr(8, [&](Eigen::Index i) { return split >> i & 1; });
    if (compute_binary_information_gain(belief.dot(yes), 0) >
        compute_binary_information_gain(belief.dot(best), 0))
      best = yes;
  }
  const Eigen::VectorXd no = 1 - best.array();
  return 1 + belief.dot(best) * compute_mean_question_count(compute_posterior(belief, best)) +
         belief.dot(no) * compute_mean_question_count(compute_posterior(belief, no));
}

TEST(InformationGainTest, MeanQuestionCountIsWithinOneBitAboveEntropy) {
  EXPECT_EQ(compute_mean_question_count(Eigen::VectorXd::Constant(8, 0.125)), 3);
  Random random(1);
  for (int trial = 0; trial < 5; ++trial) {
    Eigen::VectorXd belief =
        Eigen::VectorXd::NullaryExpr(8, [&] { return std::exp(random.sample_normal()); });
    belief /= belief.sum();
    EXPECT_THAT(compute_mean_question_count(belief) - compute_entropy(belief),
                testing::DoubleNear(0.5, 0.5));
  }
}

TEST(InformationGainTest, NoisyQuestionGainEqualsExpectedEntropyReduction) {
  const Eigen::Vector3d belief(0.5, 0.3, 0.2);
  for (const double error_rate : {0.0, 0.1, 0.5}) {
    Eigen::MatrixXd likelihoods(3, 2);
    likelihoods << error_rate, 1 - error_rate, 1 - error_rate, error_rate, error_rate,
        1 - error_rate;
    EXPECT_NEAR(compute_binary_information_gain(0.3, error_rate),
                compute_entropy(belief) - compute_expected_entropy(belief, likelihoods), 1e-12);
    EXPECT_GE(compute_binary_information_gain(0.3, error_rate), 0);
  }
}

}  // namespace
}  // namespace unfog
