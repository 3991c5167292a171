#pragma once

#include <vector>

#include "layers/feed_forward.h"
#include "layers/self_attention.h"

namespace gyre {

// The stack of layers that RoFormer and BERT share.
class Encoder {
 public:
  Encoder(const Scope& scope, const Config& config) {
    for (size_t i = 0; i < config.layers; ++i) {
      const Scope layer = scope / "layer" / i;
      layers_.push_back({{layer / "attention", config},
                         {layer / "intermediate.dense", layer / "output.dense",
                          layer / "output.LayerNorm", config}});
    }
  }

  Tensor operator()(Context& context, Tensor x, const Batch& batch,
                    const RotaryTable* rotary = nullptr) const {
    context.trace_hidden_state(x);
    for (const auto& [attend, feed_forward] : layers_) {
      x = attend(context, x, batch, rotary);
      x = feed_forward(context, x);
      context.trace_hidden_state(x);
    }
    return x;
  }

 private:
  struct Layer {
    SelfAttention attend;
    FeedForward feed_forward;
  };
  std::vector<Layer> layers_;
};

}  // namespace gyre
