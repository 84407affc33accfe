#include "preferences/reward_input_encoder.h"

#include "math/matmul.h"
#include "preferences/pretraining.h"

namespace unfog {

void RewardObservation::accumulate_features(int step, const Batch& states, Batch& sums) const {
  task_.accumulate_features(step, states, sums);
  for (Float4& value : sums.get_packets()) value *= static_cast<float>(task_.get_step_count());
  if (!task_.has_engineered_features) return;
  const int first = task_.get_feature_count();
  task_.encode_states(
      states, [&](int row, int q, Float4 values) { sums.packet_at(first + row, q) = values; });
}

RewardInputEncoder::RewardInputEncoder(const PreferenceTask& task,
                                       std::span<const Trajectory> episodes,
                                       const std::string& pretraining, int distractor_count,
                                       std::uint64_t seed)
    : observation_(task), distractor_count_(distractor_count) {
  constexpr float kMinVariance = 0.04F;  // for inputs that are constant in `episodes`
  Random random(seed, "senses");
  const int step_count = task.get_step_count();
  const int input_count = observation_.get_feature_count() + distractor_count;
  Eigen::MatrixXf samples(input_count, step_count * std::ssize(episodes));
  for (int i = 0; i < std::ssize(episodes); ++i)
    samples.middleCols(i * step_count, step_count) =
        append_distractors(observation_.compute_step_features(episodes[i]), random);
  const Eigen::VectorXf mean = samples.rowwise().mean();
  samples.colwise() -= mean;
  const Eigen::VectorXf inverse_deviations =
      (samples.array().square().rowwise().mean() + kMinVariance).rsqrt();
  samples.array().colwise() *= inverse_deviations.array();

  const Eigen::MatrixXf projection = pretrain_encoder(pretraining, samples, step_count, random);
  encoder_.resize(input_count + 1, projection.cols());
  encoder_.topRows(input_count) = projection.array().colwise() * inverse_deviations.array();
  encoder_.row(input_count) = -mean.transpose().lazyProduct(encoder_.topRows(input_count));

  const Eigen::MatrixXf biases =
      encode(Eigen::MatrixXf::Zero(observation_.get_feature_count(), step_count), random);
  Eigen::MatrixXf layer = encoder_.topRows(observation_.get_feature_count() + 1);
  for (const auto& bias : biases.colwise()) {
    layer.row(observation_.get_feature_count()) = bias.transpose();
    step_encoders_.push_back(to_batch(layer));
  }
}

Eigen::MatrixXf RewardInputEncoder::append_distractors(const Eigen::MatrixXf& observations,
                                                       Random& noise) const {
  Eigen::MatrixXf distractors(distractor_count_, observations.cols());
  for (float& value : distractors.reshaped()) value = noise.sample_normal();
  Eigen::MatrixXf augmented(observations.rows() + distractor_count_, observations.cols());
  augmented << observations, distractors;
  return augmented;
}

Eigen::MatrixXf RewardInputEncoder::encode(const Eigen::MatrixXf& observations,
                                           Random& noise) const {
  Batch encoded(get_output_size(), static_cast<int>(observations.cols()));
  matmul_bias(to_batch(encoder_), to_batch(append_distractors(observations, noise)), encoded);
  return to_matrix(encoded);
}

const Batch& RewardInputEncoder::encode(int step, const Batch& states) const {
  observations_.reset(observation_.get_feature_count(), states.columns());
  observation_.accumulate_features(step, states, observations_);
  encoded_.reshape(get_output_size(), states.columns());
  matmul_bias(step_encoders_[step], observations_, encoded_);
  return encoded_;
}

}  // namespace unfog
