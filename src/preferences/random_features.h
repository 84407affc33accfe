// Random features: a fixed, untrained hidden layer for neural rewards, on a task's states
// (random_feature_reward.h) or a user's clips (clip_features.h).
//
// A unit applies the triangular activation max(0, 1 − |z|) to a random projection z of the input.
// It is bounded, so the ensemble's uncertainty is similar for typical and extreme states, and
// queries cover both. Most projections are nearly axis-aligned, since most rewards depend on few
// inputs.
#pragma once

#include <cstdint>

#include "math/batch.h"

namespace unfog {

// The standard deviation of clips' returns under a neural reward's prior.
inline constexpr float kNeuralPriorReturnDeviation = 10;

class RandomFeatureLayer {
 public:
  static constexpr int kUnitCount = 256;

  RandomFeatureLayer(int input_count, std::uint64_t seed);

  // `inputs` must be standardized. The result is valid until the next call.
  const Batch& compute_activations(const Batch& inputs) const;

  // Returns the affine map from raw inputs to each z, given the affine map `encoder` from raw to
  // standardized inputs. Both have a last row of biases.
  template <class Matrix>
  [[nodiscard]] Eigen::MatrixXf compose_with(const Matrix& encoder) const {
    const Matrix weights = to_matrix(weights_).cast<typename Matrix::Scalar>();
    Matrix composed = encoder.lazyProduct(weights.topRows(encoder.cols()));
    composed.bottomRows(1) += weights.bottomRows(1);
    return composed.template cast<float>();
  }

 private:
  Batch weights_;
  mutable Batch activations_;
};

}  // namespace unfog
