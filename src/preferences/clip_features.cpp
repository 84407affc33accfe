#include "preferences/clip_features.h"

namespace unfog {
namespace {

// Returns 1 / standard deviation, or 0 if `values` differ only by rounding error.
double compute_inverse_deviation(const Eigen::Ref<const Eigen::ArrayXd>& values) {
  const double mean = values.mean();
  const double deviation = std::sqrt((values - mean).square().mean());
  return deviation > 1e-12 * std::fabs(mean) && deviation > 1e-30 ? 1 / deviation : 0;
}

}  // namespace

ClipFeatures::ClipFeatures(const ClipSet& clips, bool is_neural, std::uint64_t seed) {
  // Standard deviation of the clips' returns under the prior.
  const double prior_return_deviation = is_neural ? kNeuralPriorReturnDeviation : 4;
  Eigen::MatrixXd totals =
      is_neural ? sum_random_features(clips, seed) : clips.compute_feature_sums();
  scales_.resize(totals.rows());
  for (int row = 0; row < totals.rows(); ++row)
    scales_[row] = is_neural ? 1 : compute_inverse_deviation(totals.row(row).transpose());
  totals = scales_.asDiagonal() * (totals.colwise() - totals.rowwise().mean());
  const double scale =
      prior_return_deviation / std::sqrt(totals.squaredNorm() / clips.size() + 1e-9);
  scales_ *= scale;
  matrix_ = (scale * totals).cast<float>();
}

Eigen::MatrixXd ClipFeatures::sum_random_features(const ClipSet& clips, std::uint64_t seed) {
  const Eigen::MatrixXd& values = clips.table.values;
  const auto input_count = static_cast<int>(values.cols());
  input_means_ = values.colwise().mean();
  input_scales_.resize(input_count);
  for (int input = 0; input < input_count; ++input)
    input_scales_[input] = compute_inverse_deviation(values.col(input));
  layer_.emplace(input_count, seed);
  Eigen::MatrixXd totals(RandomFeatureLayer::kUnitCount, clips.size());
  for (int clip = 0; clip < clips.size(); ++clip) {
    constexpr Eigen::Index kChunkSize = 1024;  // rows
    const auto rows = clips.get_rows(clip);
    std::vector<Float4> sums(totals.rows());
    for (Eigen::Index first = 0; first < rows.rows(); first += kChunkSize) {
      const auto chunk = rows.middleRows(first, std::min(kChunkSize, rows.rows() - first));
      const Eigen::MatrixXf standardized =
          ((chunk.rowwise() - input_means_) * input_scales_.asDiagonal()).transpose().cast<float>();
      const Batch& activations = layer_->compute_activations(to_batch(standardized));
      for (int unit = 0; unit < activations.rows(); ++unit) {
        for (int q = 0; q < activations.get_packet_count(); ++q)
          sums[unit] += activations.get_valid_mask(q) ? activations.packet_at(unit, q) : Float4{};
      }
    }
    for (int unit = 0; unit < totals.rows(); ++unit) totals(unit, clip) = sum(sums[unit]);
  }
  return totals;
}

std::vector<Eigen::MatrixXf> ClipFeatures::export_layers(const Eigen::VectorXd& weights) const {
  std::vector<Eigen::MatrixXf> layers;
  if (layer_) {
    Eigen::MatrixXd encoder = Eigen::MatrixXd::Zero(input_scales_.size() + 1, input_scales_.size());
    encoder.diagonal() = input_scales_;
    encoder.bottomRows(1) = -input_means_.cwiseProduct(input_scales_.transpose());
    layers.push_back(layer_->compose_with(encoder));
  }
  layers.emplace_back(get_feature_count() + 1, 1) << unscale_weights(weights).cast<float>(), 0;
  return layers;
}

}  // namespace unfog
