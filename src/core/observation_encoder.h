// Encodes states as observations for an actor-critic.
#pragma once

#include <Eigen/Core>
#include <cmath>
#include <functional>
#include <numbers>

#include "core/dynamics_model.h"

namespace unfog {

// Normalizes each variable to about [-1, 1], and encodes an angle as its sine and cosine. Fourier
// features of the first 2 variables let small networks resolve nearby positions (Tancik et al.
// 2020).
struct ObservationEncoder {
  EnvironmentSpec spec;
  Eigen::VectorXf centre, half_range;    // of each variable's range
  Eigen::Matrix2Xf fourier_frequencies;  // radians per unit of the first 2 variables

  // If set, `custom_encoder` replaces the default encoding.
  int custom_observation_dim = 0;  // of custom_encoder
  std::function<void(const Batch& states, Batch& observations)> custom_encoder;

  [[nodiscard]] int get_observation_dim() const {
    return custom_encoder
               ? custom_observation_dim
               : spec.get_encoded_dim() + 2 * static_cast<int>(fourier_frequencies.cols());
  }

  // Clamps state variable `row` to centre ± range_scale × half_range, or wraps it if it is an
  // angle.
  [[nodiscard]] Float4 clamp_variable(int row, Float4 value, float range_scale) const {
    const float max_offset = range_scale * half_range[row];
    return spec.state_variables[row].is_angle
               ? wrap_angle(value)
               : clamp(value, centre[row] - max_offset, centre[row] + max_offset);
  }

  void encode_observations(const Batch& states, Batch& observations) const {
    observations.reshape(get_observation_dim(), states.columns());
    if (custom_encoder) return custom_encoder(states, observations);
    spec.encode_states(
        states, [&](int row, int q, Float4 values) { observations.packet_at(row, q) = values; });
    int row = 0;
    for (int i = 0; i < spec.get_state_dim(); ++i) {
      const StateVariable& variable = spec.state_variables[i];
      if (variable.is_output_only) continue;
      for (int q = 0; !variable.is_angle && q < observations.get_packet_count(); ++q)
        observations.packet_at(row, q) =
            (observations.packet_at(row, q) - centre[i]) / half_range[i];
      row += variable.is_angle ? 2 : 1;
    }
    for (int frequency_index = 0; frequency_index < fourier_frequencies.cols();
         ++frequency_index, row += 2) {
      for (int q = 0; q < observations.get_packet_count(); ++q) {
        const auto [sin, cos] =
            sincos(fourier_frequencies(0, frequency_index) * states.packet_at(0, q) +
                   fourier_frequencies(1, frequency_index) * states.packet_at(1, q));
        observations.packet_at(row, q) = sin;
        observations.packet_at(row + 1, q) = cos;
      }
    }
  }
};

// Wavelengths, in `units` of each variable, are log-uniformly spaced. Successive directions differ
// by the golden angle.
inline Eigen::Matrix2Xf make_fourier_frequencies(const Eigen::Vector2d& units,
                                                 double max_wavelength, double min_wavelength) {
  constexpr int kFrequencyCount = 12;
  Eigen::Matrix2Xf fourier_frequencies(2, kFrequencyCount);
  for (int i = 0; i < kFrequencyCount; ++i) {
    const double wavenumber =
        2 * std::numbers::pi / max_wavelength *
        std::pow(max_wavelength / min_wavelength, i / (kFrequencyCount - 1.0));
    const auto [sin, cos] = sincos(i * std::numbers::pi / std::numbers::phi);
    fourier_frequencies.col(i) =
        (wavenumber * Eigen::Vector2d(cos, sin)).cwiseQuotient(units).cast<float>();
  }
  return fourier_frequencies;
}

}  // namespace unfog
