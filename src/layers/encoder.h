#pragma once

#include <optional>
#include <vector>

#include "layers/feed_forward.h"
#include "layers/self_attention.h"

namespace gyre {

// The stack of layers that RoFormer and BERT share.
class Encoder {
 public:
  Encoder(const Scope& scope, const Config& config) : direction_(config.direction) {
    for (size_t i = 0; i < config.layers; ++i) {
      const Scope layer = scope / "layer" / i;
      layers_.push_back({{layer / "attention", config},
                         {layer / "intermediate.dense", layer / "output.dense",
                          layer / "output.LayerNorm", config}});
    }
  }

  Tensor operator()(Context& context, Tensor x, const Batch& batch,
                    std::optional<RotaryTable> rotary = {}) const {
    Pattern pattern(batch, batch.input, direction_);
    context.trace_hidden_state(x);
    for (size_t i = 0; i < layers_.size(); ++i) {
      const auto& [attend, feed_forward] = layers_[i];
      const KeysValues offered = after_past(context, pattern.keys, attend.offer(context, x, rotary),
                                            cached(batch.past, i));
      if (batch.picked && i + 1 == layers_.size()) {
        const std::vector<size_t> tokens = batch.input.locate(*batch.picked);
        x = gather(context, x, tokens);
        pattern = Pattern(batch, *batch.picked, direction_);
        if (rotary) rotary = rotary->pick(tokens);
      }
      x = feed_forward(context, attend(context, x, offered, pattern, rotary));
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
  Direction direction_;
};

}  // namespace gyre
