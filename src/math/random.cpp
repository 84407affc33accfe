#include "math/random.h"

#include <array>
#include <numbers>

#include "math/hash.h"

namespace unfog {

Random::Random(std::uint64_t seed, std::string_view stream_name, std::uint64_t index) {
  std::uint64_t counter = Hash().add(std::array{seed, index}).add(stream_name).get_value();
  for (Uint4* word : {&a_, &b_, &c_, &d_}) {
    for (int lane = 0; lane < 4; ++lane) {  // SplitMix64
      std::uint64_t z = counter += 0x9e3779b97f4a7c15;
      z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
      z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
      (*word)[lane] = static_cast<std::uint32_t>(z ^ (z >> 31));
    }
  }
}

Random::Uint4 Random::generate_bits() {
  const auto rotate = [](Uint4 x, int bit_count) {
    return (x << bit_count) | (x >> (32 - bit_count));
  };
  const Uint4 result = rotate(a_ + d_, 7) + a_;
  const Uint4 shifted = b_ << 9;
  c_ ^= a_;
  d_ ^= b_;
  b_ ^= c_;
  a_ ^= d_;
  c_ ^= shifted;
  d_ = rotate(d_, 11);
  return result;
}

Float4 Random::sample_uniform4() {
  return (__builtin_convertvector(std::bit_cast<Int4>(generate_bits() >> 9), Float4) + 0.5F) *
         0x1p-23F;
}

Float4 Random::sample_normal4() {  // Box-Muller
  const Float4 radius = sqrt(-2 * log(sample_uniform4()));
  return radius * sincos(2 * std::numbers::pi_v<float> * sample_uniform4()).cos;
}

// Returns the logarithm of a Gamma(shape, 1) sample (Marsaglia and Tsang 2000). The sample itself
// would underflow for a small `shape`.
double Random::sample_log_gamma(double shape) {
  if (shape < 1) return sample_log_gamma(shape + 1) + std::log(double{sample_uniform()}) / shape;
  const double base = shape - 1.0 / 3;
  for (;;) {
    const double score = sample_normal();
    const double root = 1 + score / std::sqrt(9 * base);
    if (root <= 0) continue;
    const double cube = root * root * root;
    if (std::log(double{sample_uniform()}) < score * score / 2 + base * (1 - cube + std::log(cube)))
      return std::log(base * cube);
  }
}

double Random::sample_beta(double shape_a, double shape_b) {
  const double log_gamma_a = sample_log_gamma(shape_a);
  return 1 / (1 + std::exp(sample_log_gamma(shape_b) - log_gamma_a));
}

int Random::sample_index(int count) {
  return static_cast<int>((std::uint64_t{generate_bits()[0]} * static_cast<std::uint64_t>(count)) >>
                          32);
}

}  // namespace unfog
