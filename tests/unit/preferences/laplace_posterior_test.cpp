#include "preferences/laplace_posterior.h"

#include "support/preference_fixture.h"

namespace unfog {
namespace {

double compute_log_posterior(const Eigen::VectorXd& weights,
                             const std::vector<Comparison>& comparisons, LabellerNoise noise) {
  double total = -weights.squaredNorm() / 2;
  for (const auto& [difference, choice] : comparisons) {
    total += std::log(compute_choice_probabilities<double>(
        weights.dot(difference.cast<double>()), noise.tie_margin,
        noise.lapse_rate)[static_cast<int>(choice)]);
  }
  return total;
}

TEST(LaplacePosteriorTest, FindsModeWithTiesAndLapses) {
  for (int seed = 0; seed < 10; ++seed) {
    Random random(seed);
    const LabellerNoise noise{1.1F + 2 * random.sample_uniform(),
                              0.01F + 0.1F * random.sample_uniform()};
    const Eigen::VectorXf true_weights = make_normal_matrix(6, 1, random);
    std::vector<Comparison> comparisons;
    for (int i = 0; i < 40; ++i) {
      const Eigen::VectorXf difference = make_normal_matrix(6, 1, random);
      comparisons.push_back({difference, sample_weak_choice(true_weights.dot(difference), random)});
    }
    const Eigen::VectorXd mode = LaplacePosterior(6, comparisons, noise).get_mode();
    for (int trial = 0; trial < 50; ++trial) {
      const Eigen::VectorXd other = mode + 0.05 * make_normal_matrix(6, 1, random).cast<double>();
      ASSERT_LT(compute_log_posterior(other, comparisons, noise),
                compute_log_posterior(mode, comparisons, noise))
          << seed;
    }
  }
}

// At a return difference of 0, each noise-free comparison adds difference² / 4 to the precision.
TEST(LaplacePosteriorTest, SampleVarianceMatchesClosedForm) {
  const Eigen::Vector2f difference(4, 0);
  const std::vector<Comparison> both{{difference, Choice::kLeft}, {difference, Choice::kRight}};
  const LaplacePosterior posterior(2, both, {1.0001F, 1e-5F});
  Random random(1);
  Eigen::Array2d variance = Eigen::Array2d::Zero();
  for (int draw = 0; draw < 10000; ++draw)
    variance += posterior.sample_deviation(random).array().square() / 10000;
  EXPECT_NEAR(posterior.get_mode().norm(), 0, 1e-4);
  EXPECT_NEAR(variance[0], 1.0 / 9, 0.005);
  EXPECT_NEAR(variance[1], 1, 0.04);
}

}  // namespace
}  // namespace unfog
