#include "nn/mlp.h"

#include <cmath>

#include "math/matmul.h"

namespace unfog {

Mlp::Mlp(const std::vector<int>& layer_sizes, Random& random) : layers_(layer_sizes.size() - 1) {
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    const int inputs = layer_sizes[i];
    const int outputs = layer_sizes[i + 1];
    const float gain = i + 1 < layers_.size() ? 2 : 1;
    const float weight_stddev = std::sqrt(gain / static_cast<float>(inputs));
    Batch& weights = weights_.emplace_back(inputs + 1, outputs);
    for (int row = 0; row < inputs; ++row) {
      for (int column = 0; column < outputs; ++column)
        weights(row, column) = weight_stddev * random.sample_normal();
    }
    gradients_.emplace_back(inputs + 1, outputs);
  }
}

const Batch& Mlp::forward(const Batch& inputs, Activations& activations) const {
  activations.resize(layers_.size());
  const Batch* layer_input = &inputs;
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    Batch& output = activations[i];
    output.reshape(weights_[i].columns(), inputs.columns());
    if (i + 1 < layers_.size()) {
      matmul_bias_relu(weights_[i], *layer_input, output);
    } else {
      matmul_bias(weights_[i], *layer_input, output);
    }
    layer_input = &output;
  }
  return *layer_input;
}

void Mlp::backward(const Batch& inputs, const Batch& output_gradient,
                   const Activations& activations) {
  const Batch* upstream_gradient = &output_gradient;
  for (std::size_t i = layers_.size(); i-- > 0;) {
    Layer& layer = layers_[i];
    const Batch& input = i == 0 ? inputs : activations[i - 1];
    transpose(input, layer.input_transposed);
    transpose(*upstream_gradient, layer.gradient_transposed);
    matmul(layer.input_transposed, layer.gradient_transposed, gradients_[i]);
    for (int q = 0; q < gradients_[i].get_packet_count(); ++q) {
      Float4 total{};
      for (int sample = 0; sample < inputs.columns(); ++sample)
        total += layer.gradient_transposed.packet_at(sample, q);
      gradients_[i].packet_at(input.rows(), q) = total;  // bias gradient
    }
    if (i > 0) upstream_gradient = &backpropagate_layer(i, *upstream_gradient, activations);
  }
}

const Batch& Mlp::backpropagate_layer(std::size_t layer_index, const Batch& output_gradient,
                                      const Activations& activations) {
  Layer& previous_layer = layers_[layer_index - 1];
  const Batch& output = activations[layer_index - 1];
  previous_layer.output_gradient.reshape(output.rows(), output.columns());
  transpose(weights_[layer_index], layers_[layer_index].weights_transposed);
  matmul_masked(layers_[layer_index].weights_transposed, output_gradient, output,
                previous_layer.output_gradient);
  return previous_layer.output_gradient;
}

void Mlp::compute_input_gradient(const Batch& output_gradient, Batch& input_gradient,
                                 const Activations& activations) {
  const Batch* upstream_gradient = &output_gradient;
  for (std::size_t i = layers_.size() - 1; i > 0; --i)
    upstream_gradient = &backpropagate_layer(i, *upstream_gradient, activations);
  transpose(weights_[0], layers_[0].weights_transposed);
  matmul(layers_[0].weights_transposed, *upstream_gradient, input_gradient);
}

void Mlp::soft_update(const Mlp& source, float tau) {
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    const Float4* source_weight = source.weights_[i].get_packets().data();
    for (Float4& weight : weights_[i].get_packets()) weight += tau * (*source_weight++ - weight);
  }
}

float Mlp::backpropagate_mse(const Batch& inputs, const Batch& targets) {
  const Batch& outputs = forward(inputs);
  Batch& output_gradient = layers_.back().output_gradient;
  output_gradient.reshape(outputs.rows(), outputs.columns());
  const float inverse_count = 1 / static_cast<float>(outputs.rows() * outputs.columns());
  Float4 total{};
  for (int q = 0; q < outputs.get_packet_count(); ++q) {
    const Int4 is_valid = outputs.get_valid_mask(q);
    for (int row = 0; row < outputs.rows(); ++row) {
      const Float4 error =
          is_valid ? outputs.packet_at(row, q) - targets.packet_at(row, q) : Float4{};
      output_gradient.packet_at(row, q) = 2 * inverse_count * error;
      total += error * error;
    }
  }
  backward(inputs, output_gradient);
  return inverse_count * sum(total);
}

}  // namespace unfog
