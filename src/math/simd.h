// 4-lane SIMD. The types are compiler vector extensions, so one source compiles to Wasm SIMD and to
// native code.
//
// exp, log and sincos are implemented here because Eigen's versions convert floats to integers with
// an SSE intrinsic that Emscripten emulates lane by lane. They use only + - * /, so the results are
// bit-identical on every machine.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#ifdef __EMSCRIPTEN__
#include <wasm_simd128.h>
#if !defined(__wasm_simd128__) || !defined(__SSE4_2__)
#error "Compile with -msimd128 -msse4.2: without both, Eigen falls back to scalar code."
#endif
#endif

namespace unfog {

using Float4 = float __attribute__((vector_size(16)));
using Int4 = std::int32_t __attribute__((vector_size(16)));

inline Float4 splat(float x) { return Float4{x, x, x, x}; }
inline float sum(Float4 x) { return (x[0] + x[1]) + (x[2] + x[3]); }
inline float reduce_max(Float4 x) { return std::max({x[0], x[1], x[2], x[3]}); }

// min and max return `a` if either argument is NaN, so clamp maps NaN to `low`.
inline Float4 min(Float4 a, Float4 b) { return b < a ? b : a; }
inline Float4 max(Float4 a, Float4 b) { return a < b ? b : a; }
inline Float4 clamp(Float4 x, float low, float high) {
  return min(splat(high), max(splat(low), x));
}
inline Float4 abs(Float4 x) { return std::bit_cast<Float4>(std::bit_cast<Int4>(x) & 0x7fffffff); }

inline Float4 sqrt(Float4 x) {
#ifdef __EMSCRIPTEN__
  return std::bit_cast<Float4>(wasm_f32x4_sqrt(std::bit_cast<v128_t>(x)));
#else
  return Float4{std::sqrt(x[0]), std::sqrt(x[1]), std::sqrt(x[2]), std::sqrt(x[3])};
#endif
}

// Adding this rounds a float below 2^22 to an integer, and leaves the integer in its low bits.
inline constexpr float kRoundingShift = 0x1.8p23F;

// Saturates outside [-80, 80], so the result is never denormal or infinite.
inline Float4 exp(Float4 x) {
  x = clamp(x, -80, 80);
  const Float4 shifted = x * std::numbers::log2e_v<float> + kRoundingShift;
  const Float4 n = shifted - kRoundingShift;
  const Float4 r = (x - n * 0x1.63p-1F) + n * 2.12194440e-4F;  // x - n ln 2, with ln 2 in two parts
  const Float4 r2 = r * r;
  const Float4 series = (1 + r) + r2 * ((0.5F + r * (1.F / 6)) +
                                        r2 * ((1.F / 24 + r * (1.F / 120)) + r2 * (1.F / 720)));
  using Uint4 = std::uint32_t __attribute__((vector_size(16)));  // the shift drops bits
  return std::bit_cast<Float4>(std::bit_cast<Uint4>(series) +
                               (std::bit_cast<Uint4>(shifted) << 23));
}

inline Float4 tanh(Float4 x) { return 1 - 2 / (exp(2 * x) + 1); }

// For positive normal floats. With x = 2^n m and m near 1, ln m = 2 artanh((m - 1) / (m + 1)).
inline Float4 log(Float4 x) {
  const Int4 bits = std::bit_cast<Int4>(x) & 0x7fffffff;  // avoids overflow below
  const Int4 n = (bits - 0x3f3504f3) >> 23;               // 0x3f3504f3 is sqrt(0.5)
  const auto m = std::bit_cast<Float4>(bits - (n << 23));
  const Float4 s = (m - 1) / (m + 1);
  const Float4 s2 = s * s;
  return __builtin_convertvector(n, Float4) * std::numbers::ln2_v<float> +
         s * (2 + s2 * (2.F / 3 + s2 * (2.F / 5 + s2 * (2.F / 7))));
}

template <class Real>
struct SinCos {
  Real sin, cos;
};

// The absolute error is below 1e-6 for |x| <= 10,000.
inline SinCos<Float4> sincos(Float4 x) {
  const Float4 shifted = x * 0.636619772F + kRoundingShift;
  const Float4 n = shifted - kRoundingShift;  // quarter turns
  const Float4 r = ((x - n * 1.5703125F) - n * 4.837512969970703e-4F) - n * 7.54978995e-8F;
  const Float4 r2 = r * r;
  const Float4 sin = r + r * r2 * (-1.F / 6 + r2 * (1.F / 120 - r2 * (1.F / 5040)));
  const Float4 cos = 1 + r2 * (-0.5F + r2 * (1.F / 24 + r2 * (-1.F / 720 + r2 * (1.F / 40320))));
  const auto turns = std::bit_cast<Int4>(shifted);
  const Int4 odd = (turns & 1) != 0;
  return {std::bit_cast<Float4>(std::bit_cast<Int4>(odd ? cos : sin) ^ ((turns & 2) << 30)),
          std::bit_cast<Float4>(std::bit_cast<Int4>(odd ? sin : cos) ^
                                ((((turns & 3) + 1) & 2) << 30))};
}

// Overloads for double, so that one template serves both Float4 and double.
inline double min(double a, double b) { return b < a ? b : a; }
inline double max(double a, double b) { return a < b ? b : a; }
inline double abs(double x) { return std::fabs(x); }
inline double sqrt(double x) { return std::sqrt(x); }
inline double exp(double x) { return std::exp(x); }
inline double log(double x) { return std::log(x); }
inline SinCos<double> sincos(double x) { return {std::sin(x), std::cos(x)}; }

// Converts `x` to `Real`, which is double or Float4.
template <class Real>
Real make_constant(double x) {
  return x;
}
template <>
inline Float4 make_constant<Float4>(double x) {
  return splat(static_cast<float>(x));
}

// Wraps `angle` to [-π, π].
template <class Real>
Real wrap_angle(Real angle) {
  const Real shift =
      make_constant<Real>(sizeof(Real) == sizeof(double) ? 0x1.8p52 : kRoundingShift);
  const Real turns = (angle * make_constant<Real>(0.5 / std::numbers::pi) + shift) - shift;
  return angle - turns * make_constant<Real>(2 * std::numbers::pi);
}

}  // namespace unfog
