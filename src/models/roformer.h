// RoFormer (Su and others, 2021): positions enter only by turning queries and keys, in every layer.
#pragma once

#include <optional>
#include <utility>

#include "layers/embeddings.h"
#include "layers/encoder.h"
#include "models/trunk.h"

namespace gyre {

class RoFormer final : public Trunk {
 public:
  RoFormer(const Scope& scope, const Config& config)
      : embeddings_(scope / "embeddings", config, Embeddings::Positions::none),
        encoder_(scope / "encoder", config),
        rope_(config.rope) {
    if (config.embedding_width != config.width) {
      widen_.emplace(scope / "embeddings_project", config.embedding_width, config.width);
    }
  }

  Tensor operator()(Context& context, const Batch& batch) const override {
    Tensor x = embeddings_(context, batch.input);
    if (widen_) x = (*widen_)(context, x);
    return encoder_(context, std::move(x), batch, RotaryTable(context, rope_, batch.input));
  }

  const Parameter& words() const override { return embeddings_.words(); }

 private:
  Embeddings embeddings_;
  std::optional<Linear> widen_;
  Encoder encoder_;
  RopeConfig rope_;
};

}  // namespace gyre
