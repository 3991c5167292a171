// BERT (Devlin and others, 2019): a learned vector for each position is added to the input.
#pragma once

#include "layers/embeddings.h"
#include "layers/encoder.h"
#include "models/trunk.h"

namespace gyre {

class Bert final : public Trunk {
 public:
  Bert(const Scope& scope, const Config& config)
      : embeddings_(scope / "embeddings", config, Embeddings::Positions::learned),
        encoder_(scope / "encoder", config) {}

  Tensor operator()(Context& context, const Batch& batch) const override {
    return encoder_(context, embeddings_(context, batch.input), batch);
  }

  const Parameter& words() const override { return embeddings_.words(); }

 private:
  Embeddings embeddings_;
  Encoder encoder_;
};

}  // namespace gyre
