#include "preferences/acquisition.h"

#include "preferences/evoi_acquisition.h"

namespace unfog {
namespace {

using Vector = Eigen::VectorXf;
using ChoiceProbabilities = std::array<Float4, 3>;

// `average_choice_terms` for two clips whose features differ by `difference`.
template <class Terms>
Float4 average_over_samples(const PosteriorSamples& samples, const Vector& difference,
                            Terms terms) {
  return average_choice_terms(
      samples, [&](int q) { return samples.compute_returns(q, difference); }, terms);
}

float compute_deviation(Float4 moments) {
  return std::sqrt(std::max(0.F, moments[1] - moments[0] * moments[0]));
}

float compute_volume_removal(const PosteriorSamples& samples, const Vector& difference) {
  const Float4 mean = average_over_samples(
      samples, difference,
      [](Float4 /*return_difference*/, const ChoiceProbabilities& probabilities) {
        return std::array{probabilities[0], probabilities[1], probabilities[2], Float4{}};
      });
  return 1 - sum(mean * mean);
}

float compute_disagreement(const PosteriorSamples& samples, const Vector& difference) {
  return compute_deviation(average_over_samples(
      samples, difference,
      [](Float4 /*return_difference*/, const ChoiceProbabilities& probabilities) {
        const Float4 win_probability = probabilities[0] + probabilities[2] / 2;
        return std::array<Float4, 4>{win_probability, win_probability * win_probability};
      }));
}

// Wraps a score of the clips' feature difference.
template <class Score>
AcquisitionFunction score_difference(Score score) {
  return {[score, difference = Vector()](const auto& samples, const auto& first,
                                         const auto& second) mutable {
    return score(samples, difference = first - second);
  }};
}

}  // namespace

float compute_information_gain(const PosteriorSamples& samples, const Eigen::VectorXf& difference) {
  return compute_return_information(samples,
                                    [&](int q) { return samples.compute_returns(q, difference); });
}

std::vector<std::string> get_query_rules() {
  return {"regret", "information", "volume", "disagreement", "thompson", "optimism", "random"};
}

AcquisitionFunction make_acquisition(const std::string& rule, const Posterior& posterior,
                                     const Eigen::MatrixXf& features, bool is_linear,
                                     Random& random) {
  constexpr int kSampleCount = 256;
  constexpr float kBonus = 2;  // standard deviations
  if (rule == "volume") return score_difference(compute_volume_removal);
  if (rule == "disagreement") return score_difference(compute_disagreement);
  if (rule == "information") return score_difference(compute_information_gain);
  const Eigen::MatrixXf rewards = posterior.sample(kSampleCount, random).get_reward_weights();
  if (rule == "regret") return make_evoi_acquisition(rewards, features, is_linear);
  if (rule == "thompson") {
    // Samples are ordered by resampling, so the two indices are random.
    const Vector first_weights = rewards.col(random.sample_index(kSampleCount));
    const Vector second_weights = rewards.col(random.sample_index(kSampleCount));
    const auto sum_returns = [=](const auto& /*samples*/, const auto& first, const auto& second) {
      return first_weights.dot(first) + second_weights.dot(second);
    };
    return {.evaluate = sum_returns, .is_symmetric = false};
  }
  const Vector mean = rewards.rowwise().mean();
  return {[=](const PosteriorSamples& samples, const Vector& first, const Vector& second) {
    const Float4 moments = average_over_samples(
        samples, first - second,
        [](Float4 return_difference, const ChoiceProbabilities& /*probabilities*/) {
          return std::array<Float4, 4>{return_difference, return_difference * return_difference};
        });
    return mean.dot(first + second) + kBonus * compute_deviation(moments);
  }};
}

}  // namespace unfog
