// Elementwise operators on arrays of doubles or SIMD vectors. The operators are unprotected:
// outside an operator's domain, or the range in which the SIMD kernels are accurate, the result is
// NaN, and NaN always propagates.
#pragma once

#include <cmath>
#include <limits>

#include "math/simd.h"
#include "symbolic/operators.h"

namespace unfog::symbolic {

inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Returns `x` if `checked` is finite, and NaN otherwise.
template <class Real>
Real propagate_non_finite(Real checked, Real x) {
  return x + checked * 0;
}

inline double strict_exp(double x) { return std::exp(x); }
inline double strict_log(double x) { return x > 0 ? std::log(x) : kNaN; }
inline double strict_sin(double x) { return std::sin(x); }
inline double strict_cos(double x) { return std::cos(x); }
inline double strict_pow(double a, double b) {
  return std::isnan(a + b) ? kNaN : b == 2 ? a * a : std::pow(a, b);  // NOLINT(*-nested-*)
}

inline Float4 mask_with_nan(Int4 valid, Float4 x) {
  return std::bit_cast<Float4>(std::bit_cast<Int4>(x) | ~valid);  // All bits set is a NaN.
}
inline Float4 strict_exp(Float4 x) { return mask_with_nan(x <= 80, exp(x)); }
inline Float4 strict_log(Float4 x) { return mask_with_nan((x > 1.2e-38F) & (x < 3.4e38F), log(x)); }
inline Float4 strict_sin(Float4 x) { return mask_with_nan(abs(x) <= 1e4F, sincos(x).sin); }
inline Float4 strict_cos(Float4 x) { return mask_with_nan(abs(x) <= 1e4F, sincos(x).cos); }
inline Float4 strict_pow(Float4 a, Float4 b) {
  const Float4 shifted = b + kRoundingShift;
  const Int4 is_integer_exponent = shifted - kRoundingShift == b;
  const Float4 magnitude =
      mask_with_nan((a > 0) | is_integer_exponent, strict_exp(b * strict_log(abs(a))));
  const Int4 is_negative = (a < 0) & ((std::bit_cast<Int4>(shifted) & 1) != 0);
  const Float4 zero_base_result = mask_with_nan(b >= 0, b == 0 ? splat(1) : Float4{});
  return a == 0 ? zero_base_result : (is_negative ? -magnitude : magnitude);  // NOLINT(*-nested-*)
}

inline double sum_lanes(double x) { return x; }
inline double sum_lanes(Float4 x) { return sum(x); }

template <class Real>
double dot(const Real* a, const Real* b, int count) {
  Real even{};
  Real odd{};
  for (int i = 0; i + 1 < count; i += 2) {
    even += a[i] * b[i];
    odd += a[i + 1] * b[i + 1];
  }
  if (count % 2 != 0) even += a[count - 1] * b[count - 1];
  return sum_lanes(even + odd);
}

template <class Real, class Function>
void fill_elementwise(Real* out, int count, Function compute_element) {
  for (int i = 0; i < count; ++i) out[i] = compute_element(i);
}

// Computes out = op(a, b). Unary operators ignore `b`. `out` may alias `a`.
template <class Real>
void apply_operator(Op op, const Real* a, const Real* b, Real* out, int count) {
  const auto fill_output = [&](auto compute_element) {
    fill_elementwise(out, count, compute_element);
  };
  const auto require_finite = [](Real x) { return propagate_non_finite(x, x); };
  switch (op) {
    case Op::add:
      return fill_output([=](int i) { return a[i] + b[i]; });
    case Op::sub:
      return fill_output([=](int i) { return a[i] - b[i]; });
    case Op::mul:
      return fill_output([=](int i) { return a[i] * b[i]; });
    case Op::div:
      return fill_output([=](int i) { return require_finite(a[i] / b[i]); });
    case Op::pow:
      return fill_output([=](int i) { return require_finite(strict_pow(a[i], b[i])); });
    case Op::min:
      return fill_output([=](int i) { return propagate_non_finite(b[i], min(a[i], b[i])); });
    case Op::max:
      return fill_output([=](int i) { return propagate_non_finite(b[i], max(a[i], b[i])); });
    case Op::sin:
      return fill_output([=](int i) { return strict_sin(a[i]); });
    case Op::cos:
      return fill_output([=](int i) { return strict_cos(a[i]); });
    case Op::exp:
      return fill_output([=](int i) { return require_finite(strict_exp(a[i])); });
    case Op::log:
      return fill_output([=](int i) { return strict_log(a[i]); });
    case Op::sqrt:
      return fill_output([=](int i) { return sqrt(a[i]); });
    case Op::abs:
      return fill_output([=](int i) { return abs(a[i]); });
    case Op::neg:
      return fill_output([=](int i) { return -a[i]; });
    case Op::constant:
    case Op::variable:
      return;
  }
}

inline bool is_integer(double x) { return x == std::nearbyint(x); }

// Computes out = a^power. A small multiple of 0.5 needs only multiplications and a square root.
// `out` may alias `a`.
template <class Real>
void raise_to_power(const Real* a, double power, Real* out, int count) {
  if (power == 2) return fill_elementwise(out, count, [=](int i) { return a[i] * a[i]; });
  if (!is_integer(2 * power) || std::abs(power) > 8 || power == 0) {
    const Real exponent = make_constant<Real>(power);
    return fill_elementwise(out, count, [=](int i) {
      const Real x = strict_pow(a[i], exponent);
      return propagate_non_finite(x, x);
    });
  }
  const int multiplication_count = static_cast<int>(std::abs(power));
  const bool needs_sqrt = !is_integer(power);
  fill_elementwise(out, count, [=](int i) {
    Real x = needs_sqrt ? sqrt(a[i]) : make_constant<Real>(1);
    for (int j = 0; j < multiplication_count; ++j) x *= a[i];
    if (power < 0) x = 1 / x;
    return propagate_non_finite(x, x);
  });
}

}  // namespace unfog::symbolic
