#pragma once

#include <optional>
#include <vector>

#include "layers/basic.h"
#include "layers/config.h"
#include "ops/dropout.h"
#include "ops/embedding.h"
#include "tensor/tokens.h"

namespace gyre {

// norm(word + segment + position). RoFormer has no table of positions.
class Embeddings {
 public:
  enum class Positions { learned, none };

  Embeddings(const Scope& scope, const Config& config, Positions positions)
      : words_((scope / "word_embeddings.weight")
                   .matrix(config.vocabulary, config.embedding_width, config.padding_id)),
        segments_((scope / "token_type_embeddings.weight")
                      .matrix(config.segments, config.embedding_width)),
        norm_(scope / "LayerNorm", config.embedding_width, config.norm_epsilon),
        dropout_(config.dropout) {
    if (positions == Positions::learned) {
      positions_ =
          (scope / "position_embeddings.weight").matrix(config.positions, config.embedding_width);
    }
  }

  Tensor operator()(Context& context, const Sequences& input) const {
    std::vector<Lookup> lookups{{words_, input.all(&Token::id)},
                                {segments_, input.all(&Token::segment)}};
    if (positions_) lookups.push_back({*positions_, input.all(&Token::position)});
    return dropout(context, norm_(context, embed(context, lookups)), dropout_);
  }

  const Parameter& words() const { return words_; }

 private:
  Parameter words_, segments_;
  std::optional<Parameter> positions_;
  LayerNorm norm_;
  float dropout_;
};

}  // namespace gyre
