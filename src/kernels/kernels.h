// The hot loops, as one table of functions for each instruction set.
//
// A kernel does one thread's piece of an op. A token's result comes from the same operations in the
// same order however the work is cut, which makes it independent of batch and thread count.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "kernels/attention_block.h"
#include "kernels/panels.h"

namespace gyre::kernels {

enum class Activation { identity, gelu, gelu_tanh, relu, silu, tanh };

// y = activation(x w + bias) + residual, for one block of tokens and outputs.
template <class T>
struct LinearBlock {
  static constexpr size_t kMaxTokens = 192;
  static constexpr size_t kMaxOutputs = 4 * kPanelWidth<T>;

  size_t tokens, inputs, outputs;
  const T* x;         // a row a token, `x_stride` apart
  const T* weights;   // the block's first panel
  const T* bias;      // or null
  const T* residual;  // laid out as y, or null
  T* y;               // a row a token, `y_stride` apart
  size_t x_stride, y_stride;
  Activation activation;

  // At most `height` tokens from `token` on, and at most `width` outputs from a panel's first.
  LinearBlock block(size_t token, size_t height, size_t output, size_t width) const {
    LinearBlock part = *this;
    part.tokens = std::min(height, tokens - token);
    part.outputs = std::min(width, outputs - output);
    part.x += token * x_stride;
    part.weights += output * inputs;
    part.y += token * y_stride + output;
    if (bias) part.bias += output;
    if (residual) part.residual += token * y_stride + output;
    return part;
  }
};

struct Kernels {
  const char* name;
  size_t tile_panels;  // the width of a register tile
  void (*linear)(const LinearBlock<float>&);
  void (*attention)(const AttentionBlock&, Scratch&);
  void (*layer_norm)(const float* x, size_t width, const float* gain, const float* bias,
                     float epsilon, float* y);
  // Turns the neighbouring pairs of each head. `turns` holds each pair's (cos, cos) for a whole
  // head, and then its (-sin, sin).
  void (*rotate)(const float* x, size_t heads, size_t width, const float* turns, float* y);
  float (*log_sum_exp)(const float* x, size_t count);
  void (*linear_double)(const LinearBlock<double>&);
  double (*log_sum_exp_double)(const double* x, size_t count);
  void (*exponentiate)(double* x, size_t count);  // in place, for x <= 0
};

// The instruction sets that this CPU runs, fastest first.
std::vector<const Kernels*> available();

// The fastest of them, or the one that the environment variable GYRE_ISA names.
const Kernels& chosen();

}  // namespace gyre::kernels
