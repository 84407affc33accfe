// Acquisition functions, which score a pair of clips as a query.
//
// regret        See evoi_acquisition.h.
// information   The information gain of the answer (Bıyık et al. 2019), about the labeller's
//               noise as well as the reward.
// volume        The expected fraction of the posterior that the answer removes (Sadigh et al.
//               2017).
// disagreement  The posterior standard deviation of the probability that the left clip is
//               preferred (Christiano et al. 2017).
// thompson      Each clip's return under its own posterior sample (Novoseller et al. 2020).
// optimism      Reward exploration: the clips' mean returns, plus a bonus for the uncertainty of
//               their difference. RUNE (Liang et al. 2022) applies that bonus to real steps; here
//               it applies to queries.
// random        The baseline, which has no acquisition function; see candidate_set.h.
#pragma once

#include <functional>
#include <numbers>
#include <string>
#include <vector>

#include "preferences/posterior.h"

namespace unfog {

struct AcquisitionFunction {
  // Scores two clips' features under posterior `samples`.
  std::function<float(const PosteriorSamples& samples, const Eigen::VectorXf& first,
                      const Eigen::VectorXf& second)>
      evaluate;
  bool is_symmetric = true;  // in `first` and `second`
};

// The names above, in that order.
std::vector<std::string> get_query_rules();

// `rule` must not be "random". `features` has a column for each clip that a policy could produce.
// `is_linear` is false if they are a network's outputs.
AcquisitionFunction make_acquisition(const std::string& rule, const Posterior& posterior,
                                     const Eigen::MatrixXf& features, bool is_linear,
                                     Random& random);

// Averages up to four terms over `samples`. `get_difference(q)` returns two clips' return
// difference under samples 4q to 4q + 3. `terms` maps that, without the inverse temperature, and
// the choice probabilities to the terms.
template <class ReturnDifference, class Terms>
Float4 average_choice_terms(const PosteriorSamples& samples, const ReturnDifference& get_difference,
                            Terms terms) {
  std::array<Float4, 4> totals{};
  for (int q = 0; q < samples.weights.get_packet_count(); ++q) {
    const Float4 return_difference = get_difference(q);
    const std::array<Float4, 4> values = terms(return_difference * samples.temperature[q],
                                               samples.predict_choices(q, return_difference));
    for (int i = 0; i < 4; ++i) totals[i] += values[i];
  }
  return Float4{sum(totals[0]), sum(totals[1]), sum(totals[2]), sum(totals[3])} /
         static_cast<float>(samples.weights.columns());
}

// In bits: the entropy of the mean choice distribution minus the mean entropy over `samples`.
template <class ReturnDifference>
float compute_return_information(const PosteriorSamples& samples,
                                 const ReturnDifference& get_difference) {
  Float4 mean = average_choice_terms(
      samples, get_difference,
      [](Float4 /*return_difference*/, const std::array<Float4, 3>& probabilities) {
        const auto [left, right, equal] = probabilities;
        return std::array{left, right, equal,
                          left * log(left) + right * log(right) + equal * log(equal)};
      });
  const float negative_conditional_entropy = mean[3];
  mean[3] = 1;
  return (negative_conditional_entropy - sum(mean * log(mean))) * std::numbers::log2e_v<float>;
}

// The same for a difference of features.
float compute_information_gain(const PosteriorSamples& samples, const Eigen::VectorXf& difference);

}  // namespace unfog
