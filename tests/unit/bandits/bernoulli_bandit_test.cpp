#include "bandits/bernoulli_bandit.h"

#include "bandits/bayes_optimal.h"
#include "exploration/information_gain.h"
#include "support/test_support.h"

namespace unfog {
namespace {

// Runs rounds `first` to `last`, and returns each arm's pull count.
Eigen::ArrayXd run_rounds(BanditPolicy& policy, const Eigen::ArrayXd& means, int first, int last,
                          Random& random) {
  Eigen::ArrayXd pull_counts = 0 * means;
  for (int round = first; round <= last; ++round) {
    const Eigen::ArrayXd probabilities = policy.compute_action_probabilities(round, random);
    EXPECT_NEAR(probabilities.sum(), 1, 1e-12);
    const int arm = sample_categorical(probabilities, random);
    policy.observe_reward(arm, random.sample_uniform() < means[arm], probabilities[arm]);
    ++pull_counts[arm];
  }
  return pull_counts;
}

TEST(BernoulliBanditTest, EpsilonGreedyRegretIsEpsilonTimesMeanGap) {
  Random random(2);
  const Eigen::Array3d means(0.9, 0.3, 0.3);
  const auto policy = make_bandit_policy("epsilon-greedy", 3, 1);
  run_rounds(*policy, means, 1, 500, random);
  EXPECT_NEAR((run_rounds(*policy, means, 501, 8500, random) * (0.9 - means)).sum() / 8000,
              0.1 * 0.4, 0.005);
}

TEST(BernoulliBanditTest, BoltzmannIsShiftInvariantAndInverseGapRegretIsBounded) {
  Random random(3);
  for (int trial = 0; trial < 50; ++trial) {
    const Eigen::ArrayXd means =
        Eigen::ArrayXd::NullaryExpr(5, [&] { return random.sample_uniform(); });
    EXPECT_TRUE(compute_boltzmann_distribution(means, 0).isApproxToConstant(0.2));
    EXPECT_TRUE(compute_boltzmann_distribution(means + 1e3, 20)
                    .isApprox(compute_boltzmann_distribution(means, 20), 1e-9));
    int best = 0;
    const double max_value = means.maxCoeff(&best);
    const double gamma = random.sample_uniform(1, 200);
    const Eigen::ArrayXd probabilities = compute_inverse_gap_weights(means, gamma, best);
    EXPECT_GE(probabilities[best], 0.2);
    EXPECT_LE((probabilities * (max_value - means)).sum(), 4 / gamma);
  }
}

TEST(BernoulliBanditTest, UcbAndExp3SatisfyRegretBounds) {
  Random random(4);
  const Eigen::Array2d means(0.7, 0.3);
  EXPECT_LE(run_rounds(*make_bandit_policy("ucb", 2, 1), means, 1, 3000, random)[1],
            8 * std::log(3000) / 0.16 + 4.3);
  // An adversarial sequence, in which the initially best arm is the worst overall.
  double regret = 0;
  for (int run = 0; run < 5; ++run) {
    const auto policy = make_bandit_policy("exp3", 2, 2000);
    regret += 1400.0 / 5 - (run_rounds(*policy, Eigen::Array2d(1, 0), 1, 600, random)[0] +
                            run_rounds(*policy, Eigen::Array2d(0, 1), 601, 2000, random)[1]) /
                               5;
  }
  EXPECT_LE(regret, std::sqrt(2 * 2000 * 2 * std::log(2)));
  for (const double baseline : {0.0, 1.0})
    EXPECT_DOUBLE_EQ(0.2 * compute_importance_weighted_reward(0.7, baseline, 0.2), 0.7 - baseline);
}

TEST(BernoulliBanditTest, ThompsonMatchesPosteriorProbabilityOfOptimality) {
  Random random(5);
  const auto policy = make_bandit_policy("thompson", 2, 1);
  policy->observe_reward(0, true, 1);
  policy->observe_reward(1, false, 1);
  double first = 0;
  for (int i = 0; i < 6000; ++i) first += policy->compute_action_probabilities(3, random)[0] / 6000;
  EXPECT_NEAR(first, 5.0 / 6, 0.015);  // P(Beta(2, 1) > Beta(1, 2)).
}

TEST(BernoulliBanditTest, IdsMinimizesInformationRatioAndSelectsRevealingArm) {
  Random random(6);
  const auto samples = [&] {
    return Eigen::ArrayXd(Eigen::ArrayXd::NullaryExpr(4, [&] { return random.sample_uniform(); }));
  };
  for (int trial = 0; trial < 200; ++trial) {
    const Eigen::ArrayXd regrets = samples();
    const Eigen::ArrayXd information = samples();
    const auto ratio = [&](const Eigen::ArrayXd& probabilities) {
      return std::pow((probabilities * regrets).sum(), 2) / (probabilities * information).sum();
    };
    const Eigen::ArrayXd other =
        compute_boltzmann_distribution(samples(), 5);  // An arbitrary distribution.
    ASSERT_LE(ratio(compute_ids_distribution(regrets, information)), ratio(other) + 1e-12);
  }
  // One of ten arms, θ, has reward 1. An eleventh has reward 1 / (2θ), which reveals θ.
  Eigen::ArrayXd regrets = Eigen::ArrayXd::Constant(11, 0.9);
  Eigen::ArrayXd information = Eigen::ArrayXd::Constant(11, compute_binary_entropy(0.1));
  regrets[10] = 1 - (0.05 / Eigen::ArrayXd::LinSpaced(10, 1, 10)).sum();
  information[10] = std::log2(10);
  EXPECT_EQ(compute_ids_distribution(regrets, information)[10], 1);
  EXPECT_EQ(compute_ids_distribution(Eigen::Array3d(1, 0, 0.5), Eigen::Array3d::Zero())[1], 1);
}

TEST(BayesOptimalTest, ExpectedReturnMatchesClosedFormsAndSimulation) {
  EXPECT_DOUBLE_EQ(BayesOptimalTable(1).get_expected_return(), 0.5);
  EXPECT_DOUBLE_EQ(BayesOptimalTable(2).get_expected_return(), 13.0 / 12);
  EXPECT_DOUBLE_EQ(BayesOptimalTable(3).get_expected_return(), 5.0 / 3);
  Random random(7);
  double mean_return = 0;
  for (int run = 0; run < 3000; ++run) {
    const auto policy = make_bandit_policy("bayes-optimal", 2, 12);
    const Eigen::Array2d means =
        Eigen::Array2d::NullaryExpr([&] { return random.sample_uniform(); });
    mean_return += (run_rounds(*policy, means, 1, 12, random) * means).sum() / 3000;
  }
  EXPECT_NEAR(mean_return, get_bayes_optimal_table(12).get_expected_return(), 0.15);
}

}  // namespace
}  // namespace unfog
