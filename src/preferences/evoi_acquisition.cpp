#include "preferences/evoi_acquisition.h"

#include <limits>

namespace unfog {

namespace {

// `optima` has a column of centred features for each candidate optimum. `buffer` has an element for
// each feature.
float compute_evoi(const PosteriorSamples& samples, const Eigen::VectorXf& difference,
                   const Eigen::MatrixXf& optima, std::vector<Float4>& buffer) {
  // Each SIMD lane is one choice, and holds its probability times the posterior mean weights.
  const auto size = static_cast<int>(difference.size());
  Float4* const means = buffer.data();
  std::fill_n(means, size, Float4{});
  for (int q = 0; q < samples.weights.get_packet_count(); ++q) {
    const auto [left, right, equal] =
        samples.predict_choices(q, samples.compute_returns(q, difference));
    std::array<Float4, 4> probabilities{};
    for (int i = 0; i < 4; ++i)
      probabilities[i] = samples.temperature[q][i] * Float4{left[i], right[i], equal[i], 0};
    const Float4* const weights = &samples.weights.packet_at(0, q);
    for (int row = 0; row < size; ++row) {
      const Float4 weight = weights[2 * row];
      means[row] += (weight[0] * probabilities[0] + weight[1] * probabilities[1]) +
                    (weight[2] * probabilities[2] + weight[3] * probabilities[3]);
    }
  }
  Float4 squared_norms{};
  for (int row = 0; row < size; ++row) squared_norms += means[row] * means[row];
  Float4 best = splat(std::numeric_limits<float>::lowest());
  for (const auto& optimum : optima.colwise()) {
    Float4 expected_return{};
    for (int row = 0; row < size; ++row) expected_return += optimum[row] * means[row];
    best = max(best, expected_return);
  }
  return sum(sqrt(squared_norms) + best) / static_cast<float>(samples.weights.columns());
}

}  // namespace

AcquisitionFunction make_evoi_acquisition(const Eigen::MatrixXf& rewards,
                                          const Eigen::MatrixXf& features, bool is_linear) {
  constexpr int kOptimumCount = 32;
  constexpr float kReturnBonus = 0.15F;  // per standard deviation of a queried clip's return
  const Eigen::MatrixXf centred = features.colwise() - Eigen::VectorXf(features.rowwise().mean());
  Eigen::MatrixXf optima(features.rows(), kOptimumCount);
  float mean_advantage = 1e-6F;
  float variance = 1e-6F;
  for (int i = 0; i < kOptimumCount; ++i) {
    const Eigen::VectorXf reward = rewards.col(i * rewards.cols() / kOptimumCount);
    const Eigen::RowVectorXf values = reward.transpose().lazyProduct(centred);
    Eigen::Index best = 0;
    mean_advantage += values.maxCoeff(&best) / kOptimumCount;
    variance += values.array().square().mean() / kOptimumCount;
    optima.col(i) = centred.col(best);
  }
  optima /= mean_advantage;  // the optimum's mean advantage over the mean clip is now 1
  const Eigen::VectorXf return_bonus =
      rewards.rowwise().mean() * (is_linear ? 0 : kReturnBonus / std::sqrt(variance));
  return {[=, buffer = std::vector<Float4>(rewards.rows())](const auto& samples, const auto& first,
                                                            const auto& second) mutable {
    return compute_evoi(samples, first - second, optima, buffer) + return_bonus.dot(first + second);
  }};
}

}  // namespace unfog
