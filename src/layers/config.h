#pragma once

#include <cstddef>
#include <optional>

#include "blocks/rope_angles.h"
#include "kernels/kernels.h"

namespace gyre {

// The sizes and switches of a network. R has checked them.
struct Config {
  std::size_t vocabulary = 0, segments = 0, positions = 0;
  std::size_t embedding_width = 0, width = 0, inner_width = 0;
  std::size_t layers = 0, heads = 0;
  std::optional<std::size_t> padding_id;
  kernels::Activation activation = kernels::Activation::gelu;
  float norm_epsilon = 0;
  bool causal = false;
  std::optional<kernels::Activation> pooler;  // its activation, if there is one
  RopeConfig rope;
  bool rotary_value = false;
};

}  // namespace gyre
