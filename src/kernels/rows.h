// Kernels that work along one row.
#pragma once

#include "kernels/functions.h"

namespace gyre::kernels {

template <class V>
void layer_norm(const float* x, size_t width, const float* gain, const float* bias, float epsilon,
                float* y) {
  V sums{}, squares{};
  for (size_t i = 0; i < width; i += kLanes<V>) sums += load<V>(x + i, width - i);
  const float mean = sum_of_lanes(sums) / static_cast<float>(width);
  for (size_t i = 0; i < width; i += kLanes<V>) {
    const V centred = load<V>(x + i, width - i, mean) - mean;
    squares = multiply_add(centred, centred, squares);
  }
  const float variance = sum_of_lanes(squares) / static_cast<float>(width);
  // An overflow must not pass for a row of zeros.
  const float scale = std::isinf(variance) ? NAN : 1 / std::sqrt(variance + epsilon);
  for (size_t i = 0; i < width; i += kLanes<V>) {
    const size_t left = width - i;
    const V unit = (load<V>(x + i, left) - mean) * scale;
    store(multiply_add(unit, load<V>(gain + i, left), load<V>(bias + i, left)), y + i, left);
  }
}

template <class V>
GYRE_INLINE V swap_neighbours(V x) {
  V swapped = x;
  GYRE_UNROLL for (size_t i = 0; i < kLanes<V>; ++i) swapped[i] = x[i ^ 1U];
  return swapped;
}

// (a, b) becomes (a, b) * (cos, cos) + (b, a) * (-sin, sin).
template <class V>
void rotate(const float* x, size_t heads, size_t width, const float* turns, float* y) {
  for (size_t head = 0; head < heads; ++head, x += width, y += width) {
    for (size_t i = 0; i < width; i += kLanes<V>) {
      const size_t left = width - i;
      const V pairs = load<V>(x + i, left);
      const V across = swap_neighbours(pairs) * load<V>(turns + width + i, left);
      store(multiply_add(pairs, load<V>(turns + i, left), across), y + i, left);
    }
  }
}

template <class V, class T = Scalar<V>>
T log_sum_exp(const T* x, size_t count) {
  constexpr T kNothing = -std::numeric_limits<T>::infinity();
  V peaks = splat<V>(kNothing), sums{};
  for (size_t i = 0; i < count; i += kLanes<V>) {
    peaks = at_least(peaks, load<V>(x + i, count - i, kNothing));
  }
  T peak = kNothing;
  GYRE_UNROLL for (size_t i = 0; i < kLanes<V>; ++i) peak = peaks[i] > peak ? peaks[i] : peak;
  for (size_t i = 0; i < count; i += kLanes<V>) {
    sums += exp_negative(load<V>(x + i, count - i, kNothing) - peak);
  }
  return peak + std::log(sum_of_lanes(sums));
}

template <class V>
void exponentiate(Scalar<V>* x, size_t count) {
  for (size_t i = 0; i < count; i += kLanes<V>) {
    store(exp_negative(load<V>(x + i, count - i)), x + i, count - i);
  }
}

}  // namespace gyre::kernels
