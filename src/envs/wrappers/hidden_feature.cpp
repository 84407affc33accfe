#include "envs/wrappers/hidden_feature.h"

#include <numbers>

#include "math/statistics.h"

namespace unfog {

HiddenFeature::HiddenFeature(const FeatureMap& base_features, const Eigen::VectorXd& weights,
                             std::span<const Trajectory> clips, Random random)
    : base_features_(base_features),
      phase_(random.sample_uniform(0, 2 * std::numbers::pi_v<float>)) {
  const auto count = static_cast<int>(clips.size());
  Eigen::ArrayXXd positions(clips[0].states.cols(), count);
  for (int i = 0; i < count; ++i) positions.col(i) = clips[i].states.row(0);
  frequency_ = static_cast<float>(1.5 / compute_standard_deviation(positions.reshaped()));
  Eigen::ArrayX2d returns(count, 2);
  for (int i = 0; i < count; ++i) {
    const Eigen::VectorXd totals = compute_step_features(clips[i]).rowwise().sum().cast<double>();
    returns.row(i) << totals.head(base_features.get_feature_count()).dot(weights),
        totals[base_features.get_feature_count()];
  }
  amplitude_ = static_cast<float>(compute_standard_deviation(returns.col(0)) /
                                  compute_standard_deviation(returns.col(1)));
}

void HiddenFeature::accumulate_features(int step, const Batch& states, Batch& feature_sums) const {
  base_features_.accumulate_features(step, states, feature_sums);
  for (int q = 0; q < states.get_packet_count(); ++q)
    feature_sums.packet_at(base_features_.get_feature_count(), q) +=
        amplitude_ * sincos(frequency_ * states.packet_at(0, q) + phase_).sin;
}

}  // namespace unfog
