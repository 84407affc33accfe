#include "bandits/linear_bandit.h"

#include <Eigen/Cholesky>

#include "envs/tabular/misspecified.h"
#include "support/test_support.h"

namespace unfog {
namespace {

TEST(ArmRegressionTest, MatchesDirectSolveAfterManyUpdates) {
#ifdef __EMSCRIPTEN__
  constexpr int kUpdateCount = 1'000'000;
#else
  constexpr int kUpdateCount = 10'000;  // Native builds run under sanitizers.
#endif
  Random random(1);
  const ArmSet arm_set = make_paper_instance(16, 20, 0.02, 0.18, random).arm_sets[0];
  ArmRegression regression(16);
  regression.set_arms(arm_set.arms);
  Eigen::VectorXd counts = Eigen::VectorXd::Zero(20);
  Eigen::VectorXd totals = counts;
  for (int update = 0; update < kUpdateCount; ++update) {
    // As in a real run, one arm gets almost all pulls, which is the ill-conditioned case.
    const int arm = update % 1000 == 0 ? random.sample_index(20) : 0;
    const double reward = arm_set.means[arm] + random.sample_normal();
    regression.add_sample(arm, reward);
    ++counts[arm];
    totals[arm] += reward;
  }
  const Eigen::LDLT<Eigen::MatrixXd> gram(Eigen::MatrixXd::Identity(16, 16) +
                                          arm_set.arms.transpose() * counts.asDiagonal() *
                                              arm_set.arms);
  const Eigen::VectorXd theta = gram.solve(arm_set.arms.transpose() * totals);
  const Eigen::ArrayXd widths =
      (arm_set.arms * gram.solve(arm_set.arms.transpose())).diagonal().cwiseSqrt();
  EXPECT_LT((regression.get_ridge().get_theta() - theta).norm(), 1e-8);
  EXPECT_LT((regression.get_means().matrix() - arm_set.arms * theta).norm(), 1e-8);
  EXPECT_LT((regression.get_widths() - widths).abs().maxCoeff(), 1e-8);
}

}  // namespace
}  // namespace unfog
