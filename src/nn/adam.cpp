#include "nn/adam.h"

#include <algorithm>
#include <cmath>

namespace unfog {

void Adam::step(std::vector<Batch>& parameters, const std::vector<Batch>& gradients,
                float learning_rate) {
  constexpr float kBeta1 = 0.9F;
  constexpr float kBeta2 = 0.999F;
  constexpr float kEpsilon = 1e-8F;
  // The moments of a dead unit decay towards denormals, which Wasm cannot flush to zero and which
  // can be 100 times slower. Adding this value keeps them normal, and it is far below kEpsilon.
  constexpr float kDenormalGuard = 1e-24F;

  std::size_t packet_count = 0;
  for (const Batch& batch : parameters) packet_count += batch.get_packets().size();
  moments_.resize(packet_count);
  beta1_power_ = std::max<double>(beta1_power_ * kBeta1, kDenormalGuard);
  beta2_power_ = std::max<double>(beta2_power_ * kBeta2, kDenormalGuard);
  const auto correction = static_cast<float>(std::sqrt(1 - beta2_power_));
  const float step_size = learning_rate * correction / static_cast<float>(1 - beta1_power_);
  const float decay_factor = 1 - learning_rate * weight_decay_;

  Moments* moments = moments_.data();
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Float4* gradient = gradients[i].get_packets().data();
    for (Float4& value : parameters[i].get_packets()) {
      const Float4 g = *gradient++;
      const Float4 first_moment =
          kBeta1 * moments->first_moment + ((1 - kBeta1) * g + kDenormalGuard);
      const Float4 second_moment =
          kBeta2 * moments->second_moment + ((1 - kBeta2) * g * g + kDenormalGuard);
      *moments++ = {first_moment, second_moment};
      value = decay_factor * value -
              step_size * first_moment / (sqrt(second_moment) + kEpsilon * correction);
    }
  }
}

}  // namespace unfog
