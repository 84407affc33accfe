// The only random number generator. The standard library's distributions differ between
// implementations, so they are implemented here.
#pragma once

#include <cstdint>
#include <string_view>

#include "math/simd.h"

namespace unfog {

// xoshiro128++ (Blackman and Vigna 2021), with one independent stream in each of 4 SIMD lanes.
class Random {
 public:
  // Each (stream_name, index) selects an independent stream, so one consumer never shifts the
  // samples of another. `stream_name` is hashed: changing it changes the samples.
  explicit Random(std::uint64_t seed, std::string_view stream_name = {}, std::uint64_t index = 0);

  Float4 sample_uniform4();  // in (0, 1)
  Float4 sample_normal4();

  float sample_uniform() { return pop_sample(uniform_buffer_, &Random::sample_uniform4); }
  float sample_uniform(float low, float high) { return low + (high - low) * sample_uniform(); }
  float sample_normal() { return pop_sample(normal_buffer_, &Random::sample_normal4); }
  double sample_beta(double shape_a, double shape_b);  // Beta(shape_a, shape_b)
  int sample_index(int count);                         // uniform in [0, count)

 private:
  using Uint4 = std::uint32_t __attribute__((vector_size(16)));
  struct SampleBuffer {
    Float4 values{};
    int remaining = 0;
  };

  Uint4 generate_bits();
  double sample_log_gamma(double shape);
  float pop_sample(SampleBuffer& buffer, Float4 (Random::*refill)()) {
    if (buffer.remaining == 0) buffer = {(this->*refill)(), 4};
    return buffer.values[--buffer.remaining];
  }

  Uint4 a_{}, b_{}, c_{}, d_{};
  SampleBuffer uniform_buffer_, normal_buffer_;
};

// Samples an index from `probabilities`, which sum to 1.
template <class Probabilities>
int sample_categorical(const Probabilities& probabilities, Random& random) {
  double remaining = random.sample_uniform();
  int last_possible_index = 0;  // returned if rounding leaves a remainder
  for (int i = 0; i < static_cast<int>(probabilities.size()) && remaining > 0; ++i) {
    if (probabilities[i] > 0) last_possible_index = i;
    remaining -= probabilities[i];
  }
  return last_possible_index;
}

}  // namespace unfog
