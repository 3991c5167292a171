// Exponentials and activations on whole vectors.
#pragma once

#include "kernels/vectors.h"

namespace gyre::kernels {

constexpr double kLn2 = 0.6931471805599453;
constexpr double kLog2E = 1 / kLn2;

// The coefficients start at the constant term.
template <class V, class T, size_t Terms>
GYRE_INLINE V polynomial(V x, const std::array<T, Terms>& coefficients) {
  V y = splat<V>(coefficients[Terms - 1]);
  GYRE_UNROLL for (size_t i = 2; i <= Terms; ++i) {
    y = multiply_add(y, x, splat<V>(coefficients[Terms - i]));
  }
  return y;
}

// Taylor's series of 2^x, to the last term that T can see for |x| <= 1/2.
template <class V>
constexpr auto exp2_series() {
  std::array<Scalar<V>, sizeof(Scalar<V>) == 4 ? 7 : 13> series{};
  double term = 1;
  for (size_t i = 0; i < series.size(); term *= kLn2 / static_cast<double>(++i)) {
    series[i] = static_cast<Scalar<V>>(term);
  }
  return series;
}

// 2^x for x <= 0, as 2^n * 2^(x - n) with n = round(x). fraction(n) gives x - n.
template <class V, class Fraction>
GYRE_INLINE V exp2_by_parts(V x, Fraction fraction) {
  using T = Scalar<V>;
  constexpr auto kSeries = exp2_series<V>();
  constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
  constexpr T kBias = std::numeric_limits<T>::max_exponent - 1;
  // Adding this leaves round(x) + bias in the low bits, from where a shift makes it an exponent.
  constexpr T kRounder = static_cast<T>(std::uint64_t{3} << (kFractionBits - 1)) + kBias;
  // Below this the result is 0: for floats, well before products with it turn subnormal and slow.
  constexpr T kSmallest = (sizeof(T) == 4 ? 27 : 1) - kBias;
  const V rounded = x + kRounder;
  const V power = reinterpret<V>(reinterpret<Bits<V>>(rounded) << kFractionBits);
  const V y = polynomial(fraction(rounded - kRounder), kSeries) * power;
  return x < kSmallest ? V{} : y;
}

template <class V>
GYRE_INLINE V exp2_negative(V x) {
  return exp2_by_parts(x, [x](V n) { return x - n; });
}

// log(2) is taken in two parts, the first of few bits, so that a large x loses no digits.
template <class V>
GYRE_INLINE V exp_negative(V x) {
  using T = Scalar<V>;
  constexpr T kHigh = 0.693359375, kLow = static_cast<T>(-2.1219444005469058e-4);
  return exp2_by_parts(x * static_cast<T>(kLog2E), [x](V n) {
    return multiply_add(n, splat<V>(-kLow), multiply_add(n, splat<V>(-kHigh), x)) *
           static_cast<T>(kLog2E);
  });
}

template <class V>
GYRE_INLINE V sigmoid(V x) {
  const V small = exp_negative(-magnitude(x));
  return (x < 0 ? small : splat<V>(1)) / (1 + small);
}

// Phi(-a) = erfc(a / sqrt(2)) / 2, for a from 0 to 6.
template <class V>
GYRE_INLINE V normal_tail(V a) {
  // A weighted minimax fit of its log2. It puts GELU within 1.1e-7.
  constexpr std::array<float, 7> kLog2Tail = {-0.999999106F,  -1.15114486F,   -0.458934933F,
                                              -0.0532049499F, 0.00795368664F, -0.000732294226F,
                                              2.90393054e-05F};
  return exp2_negative(polynomial(a, kLog2Tail));
}

// x * Phi(x) = max(x, 0) - |x| * Phi(-|x|)
template <class V>
GYRE_INLINE V gelu(V x) {
  const V a = at_most(magnitude(x), splat<V>(6));
  return multiply_add(-a, normal_tail(a), at_least(x, V{}));
}

// Phi(x) + x * phi(x)
template <class V>
GYRE_INLINE V gelu_slope(V x) {
  const V a = at_most(magnitude(x), splat<V>(6));
  const V below = normal_tail(a) - a * exp_negative(a * a * -0.5F) * 0.39894228F;
  return x < 0 ? below : 1 - below;
}

// x / 2 * (1 + tanh(u)) = x * sigmoid(2 u), with u = sqrt(2 / pi) * (x + 0.044715 x^3).
constexpr std::array<float, 2> kTwiceU = {1.59576912F, 1.59576912F * 0.044715F};
constexpr std::array<float, 2> kTwiceUSlope = {kTwiceU[0], 3 * kTwiceU[1]};

template <class V>
GYRE_INLINE V gelu_tanh(V x) {
  return x * sigmoid(x * polynomial(x * x, kTwiceU));
}

// The slope of x * sigmoid(u), given the slope of u.
template <class V>
GYRE_INLINE V gated_slope(V x, V u, V u_slope) {
  const V gate = sigmoid(u);
  return gate + x * gate * (1 - gate) * u_slope;
}

template <class V>
GYRE_INLINE V activate(V x, Activation activation) {
  switch (activation) {
    case Activation::gelu:
      return gelu(x);
    case Activation::gelu_tanh:
      return gelu_tanh(x);
    case Activation::relu:
      return at_least(x, V{});
    case Activation::silu:
      return x * sigmoid(x);
    case Activation::tanh:
      return 2 * sigmoid(2 * x) - 1;
    default:
      return x;
  }
}

template <class V>
GYRE_INLINE V slope(V x, Activation activation) {
  switch (activation) {
    case Activation::gelu:
      return gelu_slope(x);
    case Activation::gelu_tanh:
      return gated_slope(x, x * polynomial(x * x, kTwiceU), polynomial(x * x, kTwiceUSlope));
    case Activation::relu:
      return x > 0 ? splat<V>(1) : V{};
    case Activation::silu:
      return gated_slope(x, x, splat<V>(1));
    case Activation::tanh:
      return 4 * sigmoid(2 * x) * sigmoid(-2 * x);
    default:
      return splat<V>(1);
  }
}

}  // namespace gyre::kernels
