#pragma once

#include <utility>

#include "layers/basic.h"
#include "layers/config.h"
#include "ops/attention.h"
#include "ops/rotary.h"

namespace gyre {

// norm(x + output(attention(x))). With a rotary table this is RoFormer's, and without it BERT's.
class SelfAttention {
 public:
  SelfAttention(const Scope& scope, const Config& config)
      : query_(scope / "self.query", config.width, config.width),
        key_(scope / "self.key", config.width, config.width),
        value_(scope / "self.value", config.width, config.width),
        output_(scope / "output.dense", config.width, config.width),
        norm_(scope / "output.LayerNorm", config.width, config.norm_epsilon),
        config_(config) {}

  Tensor operator()(Context& context, const Tensor& x, const Batch& batch,
                    const RotaryTable* rotary) const {
    Tensor q = query_(context, x), k = key_(context, x), v = value_(context, x);
    if (rotary) {
      // Turning both makes each score depend on the distance between its two tokens alone.
      q = rotate(context, std::move(q), *rotary);
      k = rotate(context, std::move(k), *rotary);
      if (config_.rotary_value) v = rotate(context, std::move(v), *rotary);
    }
    const Tensor mixed = attention(context, q, k, v, batch, config_.heads, config_.causal);
    return norm_(context, output_(context, mixed, x));
  }

 private:
  Linear query_, key_, value_, output_;
  LayerNorm norm_;
  Config config_;
};

}  // namespace gyre
