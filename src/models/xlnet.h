// XLNet (Yang and others, 2019). Two streams share every weight. The content stream is an ordinary
// encoder. The query stream stands at each target and reads the content stream, but only of tokens
// that come earlier in the factorisation order: it knows where it predicts, and not what is there.
#pragma once

#include <optional>
#include <vector>

#include "layers/feed_forward.h"
#include "layers/relative_attention.h"
#include "models/trunk.h"
#include "ops/dropout.h"
#include "ops/embedding.h"

namespace gyre {

class XLNet final : public Trunk {
 public:
  XLNet(const Scope& scope, const Config& config)
      : words_((scope / "word_embedding.weight").matrix(config.vocabulary, config.width)),
        blank_((scope / "mask_emb").declare({{1, 1, config.width}, Layout::Kind::output_rows})),
        config_(config) {
    for (size_t i = 0; i < config.layers; ++i) {
      const Scope layer = scope / "layer" / i;
      layers_.push_back(
          {{layer / "rel_attn", config},
           {layer / "ff.layer_1", layer / "ff.layer_2", layer / "ff.layer_norm", config}});
    }
  }

  Tensor operator()(Context& context, const Batch& batch) const override {
    Pattern content_sees(batch, batch.input, config_.direction);
    Tensor content = look_up(context, words_, batch.input.all(&Token::id));
    std::optional<Pattern> query_sees;
    Tensor query;
    if (batch.targets) {
      query_sees.emplace(batch, *batch.targets, config_.direction, AttentionStream::query);
      query = look_up(context, blank_, std::vector<int>(batch.targets->tokens().size()));
    }
    DistanceTable distances({&content_sees, query ? &*query_sees : nullptr}, config_.clamp_length);
    context.trace_hidden_state(content, query);

    for (size_t i = 0; i < layers_.size(); ++i) {
      const auto& [attend, feed_forward] = layers_[i];
      const KeysValues past = batch.past.inputs.empty()
                                  ? cached(batch.past, i)
                                  : attend.offer(context, batch.past.inputs[i]);
      const KeysValues offered =
          after_past(context, content_sees.keys, attend.offer(context, content), past);
      const Relative relative = attend.relate(context, distances);
      const bool is_last = i + 1 == layers_.size();
      if (is_last && batch.picked) {
        content = gather(context, content, batch.input.locate(*batch.picked));
        content_sees = Pattern(batch, *batch.picked, config_.direction);
      }
      if (is_last && query) content = nullptr;  // nothing would read it
      if (content) {
        content = feed_forward(context, attend(context, content, offered, content_sees, relative));
      }
      if (query) {
        query = feed_forward(context, attend(context, query, offered, *query_sees, relative));
      }
      context.trace_hidden_state(content, query);
    }
    return dropout(context, query ? query : content, config_.dropout);
  }

  const Parameter& words() const override { return words_; }

 private:
  Tensor look_up(Context& context, const Parameter& table, const std::vector<int>& rows) const {
    return dropout(context, embed(context, {{table, rows}}), config_.dropout);
  }

  struct Layer {
    RelativeAttention attend;
    FeedForward feed_forward;
  };
  Parameter words_, blank_;
  std::vector<Layer> layers_;
  Config config_;
};

}  // namespace gyre
