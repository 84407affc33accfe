#include "preferences/random_feature_reward.h"

#include <algorithm>

#include "math/matmul.h"

namespace unfog {
namespace {

constexpr int kMemberCount = 16;
constexpr int kUnitCount = RandomFeatureLayer::kUnitCount;

struct HiddenActivations final : FeatureMap {
  HiddenActivations(const RewardInputEncoder& encoder, const RandomFeatureLayer& layer)
      : encoder(encoder), layer(layer) {}

  [[nodiscard]] int get_feature_count() const override { return kUnitCount; }
  void accumulate_features(int step, const Batch& states, Batch& sums) const override {
    sums.add(layer.compute_activations(encoder.encode(step, states)));
  }

  const RewardInputEncoder& encoder;
  const RandomFeatureLayer& layer;
};

}  // namespace

RandomFeatureReward::RandomFeatureReward(const PreferenceTask& task, RewardInputEncoder encoder,
                                         const TrajectoryLibrary& library, std::uint64_t seed)
    : RewardModel(task, library, seed),
      encoder_(std::move(encoder)),
      layer_(encoder_.get_output_size(), seed),
      task_features_(library.features) {
  const Eigen::MatrixXf sums =
      library.recompute_features(HiddenActivations(encoder_, layer_)).features;
  const Eigen::VectorXf mean = sums.rowwise().mean();
  library_activations_ = to_batch(sums);
  feature_scale_ = kNeuralPriorReturnDeviation /
                   std::sqrt((sums.colwise() - mean).colwise().squaredNorm().mean() + 1e-6F);
}

int RandomFeatureReward::get_feature_count() const { return kMemberCount; }

Eigen::VectorXf RandomFeatureReward::sum_activations(const Eigen::MatrixXf& observations,
                                                     Random& noise) const {
  const Batch encoded = to_batch(encoder_.encode(observations, noise));
  return to_matrix(layer_.compute_activations(encoded)).rowwise().sum();
}

void RandomFeatureReward::add(const ObservationLabel& pair) {
  Random noise(seed_, "distractors", comparisons_.size());
  const Eigen::VectorXf left = sum_activations(pair.clips[0], noise);
  comparisons_.push_back(
      {feature_scale_ * (left - sum_activations(pair.clips[1], noise)), pair.choice});
}

void RandomFeatureReward::fit() {
  const LaplacePosterior posterior(kUnitCount, comparisons_);
  Random random(seed_, "members", comparisons_.size());
  Eigen::MatrixXd heads(kUnitCount, kMemberCount);
  for (auto head : heads.colwise()) head = posterior.sample_deviation(random);
  const Eigen::VectorXd shift = posterior.get_mode() - heads.rowwise().mean();
  heads_ = to_batch(feature_scale_ * (heads.colwise() + shift).cast<float>());
  Batch returns(kMemberCount, library_activations_.columns());
  matmul(heads_, library_activations_, returns);
  library_.features = to_matrix(returns);
}

void RandomFeatureReward::accumulate_features(int step, const Batch& states, Batch& sums) const {
  outputs_.reshape(kMemberCount, states.columns());
  matmul(heads_, layer_.compute_activations(encoder_.encode(step, states)), outputs_);
  sums.add(outputs_);
}

Eigen::VectorXf RandomFeatureReward::compute_features(const Eigen::MatrixXf& observations) const {
  Random noise(seed_, "distractors");
  return to_matrix(heads_).transpose().lazyProduct(sum_activations(observations, noise));
}

Eigen::VectorXf RandomFeatureReward::get_weights() const {
  return Eigen::VectorXf::Constant(kMemberCount, 1.F / kMemberCount);
}

PosteriorSamples RandomFeatureReward::sample(int count, Random& random) const {
  Eigen::MatrixXf samples(kMemberCount, count);
  for (float& sample : samples.reshaped())
    sample = random.sample_normal() / std::sqrt(kMemberCount - 1.F);
  const Eigen::RowVectorXf shifts = 1.F / kMemberCount - samples.colwise().mean().array();
  return PosteriorSamples::with_shared_noise(to_batch(samples.rowwise() + shifts),
                                             estimate_default_noise(comparisons_));
}

// The reported weights are least-squares fits to each member's returns over the library.
PosteriorSummary RandomFeatureReward::summarize() const {
  // State variables have arbitrary units, so they are standardized.
  PosteriorSummary summary =
      summarize_linear_fits(task_features_, library_.features, !task_.has_engineered_features);
  const Eigen::MatrixXf normalized_returns =
      centre_and_transpose(library_.features).cast<float>().colwise().normalized();
  const Eigen::VectorXf mean = normalized_returns.rowwise().mean();
  summary.confidence = mean.norm();
  summary.confidence_interval =
      compute_credible_interval(mean.normalized().transpose().lazyProduct(normalized_returns));
  return summary;
}

std::vector<Eigen::MatrixXf> RandomFeatureReward::export_layers() const {
  Eigen::VectorXf output_layer(kUnitCount + 1);
  output_layer << to_matrix(heads_).rowwise().mean(), 0;
  return {layer_.compose_with(encoder_.get_matrix()), output_layer};
}

}  // namespace unfog
