// A linear layer: the product, then bias, activation and residual while the sums are in cache.
#pragma once

#include "kernels/functions.h"
#include "kernels/product.h"

namespace gyre::kernels {

template <class V, class T>
void finish_linear(const LinearBlock<T> block, const T* sums) {
  for (size_t token = 0; token < block.tokens; ++token) {
    for (size_t output = 0; output < block.outputs; output += kLanes<V>) {
      const size_t left = block.outputs - output, at = token * block.y_stride + output;
      V y = load<V>(sums + packed_index<T>(block.tokens, token, output));
      if (block.bias) y += load<V>(block.bias + output, left);
      y = activate(y, block.activation);
      if (block.residual) y += load<V>(block.residual + at, left);
      store(y, block.y + at, left);
    }
  }
}

template <class Isa, class V, class T = Scalar<V>>
void linear(const LinearBlock<T>& block) {
  // Inputs taken at once. Four panels this deep and the four being fetched fit a 512 KB cache.
  constexpr size_t kDepth = 768;
  alignas(kLineBytes) T sums[LinearBlock<T>::kMaxTokens * LinearBlock<T>::kMaxOutputs];
  const size_t panels = panel_count<T>(block.outputs), panel_size = block.inputs * kPanelWidth<T>;
  for (size_t input = 0; input < block.inputs; input += kDepth) {
    const size_t depth = std::min(block.inputs - input, size_t{kDepth});
    // What comes next: the following inputs of these panels, or the start of the following panels.
    const size_t ahead = input + depth < block.inputs
                             ? depth * kPanelWidth<T>
                             : panels * panel_size - input * kPanelWidth<T>;
    multiply<Isa, V>({block.tokens,
                      depth,
                      panels,
                      block.x + input,
                      block.x_stride,
                      1,
                      {block.weights + input * kPanelWidth<T>, kPanelWidth<T>, panel_size},
                      {sums, kPanelWidth<T>, block.tokens * kPanelWidth<T>},
                      input > 0,
                      ahead});
  }
  finish_linear<V>(block, sums);
}

}  // namespace gyre::kernels
