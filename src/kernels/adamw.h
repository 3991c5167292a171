#pragma once

#include "kernels/vectors.h"

namespace gyre::kernels {

// The moments of a word that is never seen would decay into slow subnormal numbers.
template <class V>
GYRE_INLINE V flush_tiny(V x) {
  return magnitude(x) < 1e-30F ? V{} : x;
}

// `count` is a whole number of cache lines.
template <class V>
void adamw(const AdamStep& step, size_t count, float* weights, float* gradients, float* means,
           float* squares) {
  const AdamStep s = step;
  for (size_t i = 0; i < count; i += kLanes<V>) {
    const V gradient = load<V>(gradients + i) * s.gradient_scale, weight = load<V>(weights + i);
    const V mean = load<V>(means + i) * s.beta1 + gradient * s.rest1;
    const V square = load<V>(squares + i) * s.beta2 + gradient * gradient * s.rest2;
    const V spread = square_root(square) * s.spread_scale + s.epsilon;
    store(flush_tiny(mean), means + i);
    store(flush_tiny(square), squares + i);
    store(weight * s.shrink - mean / spread * s.step_size, weights + i);
    store(weight, gradients + i);
  }
}

}  // namespace gyre::kernels
