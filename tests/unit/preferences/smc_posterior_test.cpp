#include "preferences/smc_posterior.h"

#include <algorithm>
#include <cmath>

#include "preferences/bradley_terry.h"
#include "support/preference_fixture.h"

namespace unfog {
namespace {

// The reference is importance sampling from the prior that docs/preferences.md states.
TEST(SmcPosteriorTest, MatchesImportanceSampling) {
  constexpr int kAnswerCount = 14;
  Random random(2);
  const Eigen::VectorXd true_weights = sample_true_weights(3, random);
  const Eigen::MatrixXd differences =
      2 * make_normal_matrix(3, kAnswerCount, random).cast<double>();
  SmcPosterior posterior(3, 1);
  std::vector<int> choices;
  for (const auto& difference : differences.colwise()) {
    const Choice choice = sample_weak_choice(true_weights.dot(difference), random);
    posterior.add(difference.cast<float>(), choice);
    choices.push_back(static_cast<int>(choice));
  }
  Eigen::Vector3d total = Eigen::Vector3d::Zero();
  double mass = 0;
  for (int draw = 0; draw < 150000; ++draw) {
    const Eigen::Vector3d direction = make_normal_matrix(3, 1, random).cast<double>().normalized();
    const double inverse_temperature = 1.5 * std::exp(random.sample_normal());
    const double tie_margin =
        std::exp(std::clamp(0.7 * std::exp(random.sample_normal()), 0.02, 5.0));
    const double odds = 0.03 * std::exp(random.sample_normal());
    double probability = 1;
    for (int i = 0; i < kAnswerCount; ++i) {
      probability *=
          compute_choice_probabilities(inverse_temperature * direction.dot(differences.col(i)),
                                       tie_margin, odds / (1 + odds))[choices[i]];
    }
    total += probability * direction;
    mass += probability;
  }
  const PosteriorSummary summary = posterior.summarize();
  EXPECT_LT(((summary.weights * summary.expected_alignment).cast<double>() - total / mass).norm(),
            0.03);
}

TEST(SmcPosteriorTest, CredibleIntervalsHaveNominalCoverage) {
  int covered_count = 0;
  for (int seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const Eigen::VectorXf true_weights =
        sample_true_weights(4, Random(seed, "taste")).cast<float>();
    SmcPosterior posterior(4, seed);
    for (int i = 0; i < 30; ++i) {
      const Eigen::VectorXf difference = 2 * make_normal_matrix(4, 1, random);
      posterior.add(difference, sample_weak_choice(true_weights.dot(difference), random));
    }
    const PosteriorSummary summary = posterior.summarize();
    for (int i = 0; i < 4; ++i)
      covered_count += static_cast<int>(summary.intervals[i].low < true_weights[i] &&
                                        true_weights[i] < summary.intervals[i].high);
  }
  EXPECT_NEAR(covered_count / 160.0, 0.9, 0.07);
}

TEST(SmcPosteriorTest, InfersLapseRateAndRecoversWeights) {
  const auto fit = [](float flip_probability) {
    Random random(3);
    const Eigen::VectorXf true_weights = sample_true_weights(4, Random(3, "taste")).cast<float>();
    SmcPosterior posterior(4, 1);
    for (int i = 0; i < 150; ++i) {
      const Eigen::VectorXf difference = 2 * make_normal_matrix(4, 1, random);
      posterior.add(difference, (true_weights.dot(difference) > 0) !=
                                        (random.sample_uniform() < flip_probability)
                                    ? Choice::kLeft
                                    : Choice::kRight);
    }
    EXPECT_GT(posterior.summarize().weights.dot(true_weights), 0.98);
    const PosteriorSamples samples = posterior.sample(8, random);
    return sum(samples.lapse_rate[0] + samples.lapse_rate[1]) / 8;
  };
  EXPECT_LT(fit(0), 0.04);
  EXPECT_GT(fit(0.12F), 0.08);
}

TEST(SmcPosteriorTest, StaysUncertainOnRandomLabels) {
  Random random(4);
  SmcPosterior posterior(4, 1);
  for (int i = 0; i < 100; ++i)
    posterior.add(2 * make_normal_matrix(4, 1, random),
                  static_cast<Choice>(random.sample_index(3)));
  EXPECT_LT(posterior.summarize().expected_alignment, 0.8);
}

}  // namespace
}  // namespace unfog
