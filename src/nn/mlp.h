// A multilayer perceptron with ReLU hidden layers and a linear output layer.
#pragma once

#include <vector>

#include "math/batch.h"
#include "math/random.h"
#include "math/serializer.h"

namespace unfog {

class Mlp {
 public:
  // The output of each layer in one forward pass. A caller that stores several can backpropagate
  // through each.
  using Activations = std::vector<Batch>;

  // `layer_sizes` lists the input size, the hidden sizes and the output size. Weights use He
  // initialization (He et al. 2015).
  Mlp(const std::vector<int>& layer_sizes, Random& random);

  // The returned reference is valid until the next call.
  const Batch& forward(const Batch& inputs) { return forward(inputs, activations_); }
  const Batch& forward(const Batch& inputs, Activations& activations) const;

  // Computes get_gradients() for the last forward pass. `output_gradient` is dL/d(outputs).
  void backward(const Batch& inputs, const Batch& output_gradient) {
    backward(inputs, output_gradient, activations_);
  }
  void backward(const Batch& inputs, const Batch& output_gradient, const Activations& activations);

  // Writes dL/d(inputs) for the first input_gradient.rows() inputs. Does not modify
  // get_gradients().
  void compute_input_gradient(const Batch& output_gradient, Batch& input_gradient) {
    compute_input_gradient(output_gradient, input_gradient, activations_);
  }
  void compute_input_gradient(const Batch& output_gradient, Batch& input_gradient,
                              const Activations& activations);

  // Polyak averaging: weights += tau * (source weights - weights). `source` has the same shape.
  void soft_update(const Mlp& source, float tau);

  // Runs the forward and backward passes for the mean squared error over all outputs and samples,
  // and returns that loss.
  float backpropagate_mse(const Batch& inputs, const Batch& targets);

  // One matrix per layer, of shape (inputs + 1, outputs). The last row holds the biases.
  std::vector<Batch>& get_weights() { return weights_; }
  [[nodiscard]] const std::vector<Batch>& get_weights() const { return weights_; }
  [[nodiscard]] const std::vector<Batch>& get_gradients() const { return gradients_; }

  void serialize(Serializer& serializer) { serializer(weights_); }

 private:
  // Given dL/d(outputs) of layer `layer_index`, returns the gradient at the preactivations of the
  // previous layer.
  const Batch& backpropagate_layer(std::size_t layer_index, const Batch& output_gradient,
                                   const Activations& activations);

  struct Layer {
    Batch output_gradient;
    Batch input_transposed, gradient_transposed, weights_transposed;  // scratch
  };

  std::vector<Batch> weights_, gradients_;
  std::vector<Layer> layers_;
  Activations activations_;
};

}  // namespace unfog
