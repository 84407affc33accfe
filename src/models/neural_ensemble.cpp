#include "models/neural_ensemble.h"

#include <algorithm>

namespace unfog {
namespace {

constexpr int kHiddenSize = 32;
constexpr int kBatchSize = 32;
constexpr int kUpdateCount = 150;
constexpr float kWeightDecay = 0.02F;  // Shrinks the weights of irrelevant inputs.

// Maps a network output to a log variance. The variance starts near 0.01 and is at most 1.
Float4 compute_log_variance(Float4 output) { return clamp(output - 4, -16, 0); }

}  // namespace

NeuralEnsemble::NeuralEnsemble(const EnvironmentSpec& spec, const NeuralEnsembleConfig& config,
                               Random random)
    : Ensemble(spec),
      config_(config),
      random_(random),
      input_count_(spec.get_encoded_dim() + spec.get_action_dim()),
      mean_(Eigen::VectorXf::Zero(input_count_ + spec.get_state_dim())),
      stddev_(Eigen::VectorXf::Ones(mean_.size())) {
  const int outputs = spec.get_state_dim() * (config.probabilistic ? 2 : 1);
  for (int i = 0; i < config.member_count; ++i) {
    members_.push_back(
        {Mlp({input_count_, kHiddenSize, kHiddenSize, outputs}, random_), Adam(kWeightDecay), {}});
  }
}

void NeuralEnsemble::encode_inputs(const Batch& states, const Batch& actions) {
  inputs_.reshape(input_count_, states.columns());
  get_spec().encode_states(
      states, [&](int row, int q, Float4 values) { inputs_.packet_at(row, q) = values; });
  for (int i = 0; i < actions.rows(); ++i)
    inputs_.copy_row(input_count_ - actions.rows() + i, actions, i);
}

void NeuralEnsemble::standardize_data() {
  encode_inputs(to_batch(get_data().states.cast<float>()),
                to_batch(get_data().actions.cast<float>()));
  Eigen::MatrixXd rows(mean_.size(), get_data().size());
  rows << to_matrix(inputs_).cast<double>(), compute_deltas(get_data());
  mean_ = rows.rowwise().mean().cast<float>();
  stddev_ = compute_row_stddevs(rows);
  examples_ = (rows.cast<float>().colwise() - mean_).array().colwise() / stddev_.array();
}

void NeuralEnsemble::update_members() {
  train_members(kUpdateCount, config_.learning_rate, config_.learning_rate);
}

void NeuralEnsemble::finalize_training(int round, int round_count) {
  const auto get_learning_rate = [&](int completed_rounds) {
    return config_.learning_rate *
           (1 - static_cast<float>(completed_rounds) / static_cast<float>(round_count));
  };
  train_members(config_.updates_per_round, get_learning_rate(round), get_learning_rate(round + 1));
}

void NeuralEnsemble::train_members(int update_count, float initial_learning_rate,
                                   float final_learning_rate) {
  if (consume_dirty_flag()) standardize_data();
  const int state_size = get_spec().get_state_dim();
  inputs_.reshape(input_count_, kBatchSize);
  targets_.reshape(state_size, kBatchSize);
  for (auto& [network, optimizer, prediction] : members_) {
    for (int update = 0; update < update_count; ++update) {
      for (int column = 0; column < kBatchSize; ++column) {
        const auto example =
            examples_.col(random_.sample_index(static_cast<int>(examples_.cols())));
        inputs_.set_column(column, example.head(input_count_));
        targets_.set_column(column, example.tail(state_size));
      }
      compute_gradients(network);
      const float progress = static_cast<float>(update) / static_cast<float>(update_count);
      optimizer.step(
          network.get_weights(), network.get_gradients(),
          initial_learning_rate + (final_learning_rate - initial_learning_rate) * progress);
    }
  }
}

void NeuralEnsemble::compute_gradients(Mlp& network) {
  if (!config_.probabilistic) {
    network.backpropagate_mse(inputs_, targets_);
    return;
  }
  const int state_size = targets_.rows();
  const Batch& outputs = network.forward(inputs_);
  output_gradient_.reshape(2 * state_size, kBatchSize);
  for (int q = 0; q < outputs.get_packet_count(); ++q) {
    for (int row = 0; row < state_size; ++row) {
      const Float4 residual = outputs.packet_at(row, q) - targets_.packet_at(row, q);
      output_gradient_.packet_at(row, q) = residual;
      // The likelihood gradient, 1 - residual² / variance, multiplied by the variance, so that it
      // decays as the fit improves, like the gradient of the mean.
      output_gradient_.packet_at(state_size + row, q) = clamp(
          exp(compute_log_variance(outputs.packet_at(state_size + row, q))) - residual * residual,
          -1, 1);
    }
  }
  network.backward(inputs_, output_gradient_);
}

void NeuralEnsemble::set_inputs(const Batch& states, const Batch& actions) {
  encode_inputs(states, actions);
  for (int row = 0; row < input_count_; ++row) {
    const float mean = mean_[row];
    const float inverse_stddev = 1 / stddev_[row];
    for (int q = 0; q < inputs_.get_packet_count(); ++q)
      inputs_.packet_at(row, q) = (inputs_.packet_at(row, q) - mean) * inverse_stddev;
  }
}

const Batch& NeuralEnsemble::predict_member(int member) {
  const Batch& outputs = members_[member].network.forward(inputs_);
  Batch& prediction = members_[member].prediction;
  prediction.reshape(outputs.rows(), outputs.columns());
  const int state_size = get_spec().get_state_dim();
  for (int row = 0; row < state_size; ++row) {
    const float mean = mean_[input_count_ + row];
    const float stddev = stddev_[input_count_ + row];
    for (int q = 0; q < outputs.get_packet_count(); ++q) {
      prediction.packet_at(row, q) = mean + stddev * outputs.packet_at(row, q);
      if (config_.probabilistic)
        prediction.packet_at(state_size + row, q) =
            stddev * exp(0.5F * compute_log_variance(outputs.packet_at(state_size + row, q)));
    }
  }
  return prediction;
}

void NeuralEnsemble::add_to_hash(Hash& hash) const {
  hash.add(mean_).add(stddev_);
  for (const Member& member : members_) {
    for (const Batch& weights : member.network.get_weights()) hash.add(weights.get_packets());
  }
}

}  // namespace unfog
