#include "preferences/random_features.h"

#include "math/matmul.h"
#include "math/random.h"

namespace unfog {

RandomFeatureLayer::RandomFeatureLayer(int input_count, std::uint64_t seed)
    : weights_(input_count + 1, kUnitCount) {
  constexpr float kLogWeightDeviation = 2.5F;  // σ of a weight's log magnitude
  constexpr float kMedianSlope = 1.6F;         // log-normal, with σ = 0.5
  constexpr float kCentreDeviation = 1.1F;     // σ of the peak's position
  Random random(seed, "trunk");
  for (int q = 0; q < weights_.get_packet_count(); ++q) {
    Float4 squared_norms{};
    for (int row = 0; row < input_count; ++row) {
      const Float4 magnitude = exp(kLogWeightDeviation * random.sample_normal4());
      const Float4 weight = weights_.packet_at(row, q) = magnitude * random.sample_normal4();
      squared_norms += weight * weight;
    }
    const Float4 slope = kMedianSlope * exp(0.5F * random.sample_normal4());
    for (int row = 0; row < input_count; ++row)
      weights_.packet_at(row, q) *= slope / sqrt(squared_norms);
    weights_.packet_at(input_count, q) = slope * kCentreDeviation * random.sample_normal4();
  }
}

const Batch& RandomFeatureLayer::compute_activations(const Batch& inputs) const {
  activations_.reshape(kUnitCount, inputs.columns());
  matmul_bias(weights_, inputs, activations_);
  for (Float4& unit : activations_.get_packets()) unit = max(1 - abs(unit), Float4{});
  return activations_;
}

}  // namespace unfog
