#pragma once

#include <cstddef>
#include <optional>

#include "blocks/rope_angles.h"
#include "kernels/kernels.h"
#include "ops/pattern.h"

namespace gyre {

// The sizes and switches of a network. R has checked them.
struct Config {
  size_t vocabulary = 0, segments = 0, positions = 0;
  size_t embedding_width = 0, width = 0, inner_width = 0;
  size_t layers = 0, heads = 0;
  std::optional<size_t> padding_id;
  kernels::Activation activation = kernels::Activation::gelu;
  float norm_epsilon = 0;
  Direction direction = Direction::both;

  // RoFormer
  RopeConfig rope;
  bool rotary_value = false;

  // XLNet. Zero means no limit.
  bool ordered = false;  // whether it reads context left to right
  int clamp_length = 0;
  size_t memory_length = 0, reuse_length = 0;

  // Rates of dropout, in training. Only XLNet drops inside the feed-forward block.
  float dropout = 0, attention_dropout = 0, inner_dropout = 0, head_dropout = 0;

  // What sits on top
  std::optional<kernels::Activation> pooler;                // its activation, if there is one
  kernels::Activation summary = kernels::Activation::tanh;  // XLNet's stand-in for a pooler
  bool summarises_last = false;                             // token, rather than the first
  bool tied = true;
  size_t labels = 0;
};

}  // namespace gyre
