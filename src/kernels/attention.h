// Attention over blocks of keys, with a running softmax (Milakov and Gimelshein, 2018).
//
// Each query has a lane of its own. Scores then come out of the first product in the layout that
// the second one reads, and the softmax never adds across lanes.
#pragma once

#include "kernels/functions.h"
#include "kernels/product.h"

namespace gyre::kernels {

template <class Isa>
class Attention {
 public:
  static void run(const AttentionBlock& block) {
    Attention attention(block);
    attention.start();
    const size_t seen = std::min(block.keys, block.horizon + block.queries);
    for (size_t key = 0; key < seen; key += kKeys) {
      attention.attend(key, std::min(seen - key, size_t{kKeys}));
    }
    attention.finish();
    if (block.weights) attention.finish_weights();
  }

 private:
  using V = typename Isa::Floats;
  static constexpr size_t kWidth = kPanelWidth<float>;
  static constexpr size_t kKeys = AttentionBlock::kKeysAtOnce;
  static constexpr float kHidden = -std::numeric_limits<float>::infinity();

  explicit Attention(const AttentionBlock& block)
      : block_(block),
        lanes_(panel_count<float>(block.queries) * kWidth),
        row_(AttentionBlock::padded(block.width)),
        queries_(block.scratch),
        mixed_(queries_ + lanes_ * block.width),
        peaks_(mixed_ + lanes_ * block.width),
        totals_(peaks_ + lanes_),
        scores_(totals_ + lanes_),
        keys_(scores_ + kKeys * std::min(lanes_, Isa::kTilePanels * kWidth)),
        values_(keys_ + kKeys * row_) {}

  void start() {
    // With log2(e) folded in, the softmax needs only powers of two.
    const auto scale = static_cast<float>(kLog2E / std::sqrt(static_cast<double>(block_.width)));
    const size_t width = block_.width;
    std::fill(queries_ + (lanes_ - kWidth) * width, peaks_, 0.0F);
    std::fill_n(peaks_, lanes_, std::numeric_limits<float>::lowest());
    std::fill_n(totals_, lanes_, 0.0F);
    for (size_t query = 0; query < block_.queries; ++query) {
      const float* from = block_.q + query * block_.stride;
      float* to = queries_ + packed_index<float>(width, 0, query);
      for (size_t i = 0; i < width; ++i) to[i * kWidth] = from[i] * scale;
    }
  }

  void attend(size_t key, size_t count) {
    gather(block_.k + key * block_.stride, count, keys_);
    gather(block_.v + key * block_.stride, count, values_);
    const size_t width = block_.width;
    for (size_t first = 0; first < lanes_; first += Isa::kTilePanels * kWidth) {
      const size_t last = std::min(lanes_, first + Isa::kTilePanels * kWidth);
      if (key >= block_.horizon + last) continue;
      const size_t panels = (last - first) / kWidth;
      multiply<Isa, V>({count, width, panels, keys_, row_, 1, queries_ + first * width,
                        width * kWidth, scores_, kKeys * kWidth, false});
      for (size_t query = first; query < last; query += kLanes<V>) {
        float* scores = scores_ + packed_index<float>(kKeys, 0, query - first);
        if (key + count > block_.horizon + query + 1) hide_future(scores, query, key, count);
        if (block_.weights) keep_scores(scores, query, key, count);
        soften(scores, query, count);
      }
      multiply<Isa, V>({width, count, panels, values_, 1, row_, scores_, kKeys * kWidth,
                        mixed_ + first * width, width * kWidth, true});
    }
  }

  // A head's rows lie far apart, and every tile of queries reads them again.
  void gather(const float* from, size_t count, float* to) const {
    const size_t width = block_.width, stride = block_.stride;
    for (size_t row = 0; row < count; ++row, from += stride, to += row_) {
      for (size_t i = 0; i < width; i += kLanes<V>) store(load<V>(from + i, width - i), to + i);
    }
  }

  void hide_future(float* scores, size_t query, size_t key, size_t count) const {
    const V reach = lane_numbers<V>() + static_cast<float>(block_.horizon + query);
    for (size_t j = 0; j < count; ++j, scores += kWidth) {
      store(reach < static_cast<float>(key + j) ? splat<V>(kHidden) : load<V>(scores), scores);
    }
  }

  // Turns scores into weights against the highest score so far, and shrinks the earlier sums by as
  // much as that has risen.
  void soften(float* scores, size_t query, size_t count) {
    const V earlier = load<V>(peaks_ + query);
    V peak = earlier;
    for (size_t j = 0; j < count; ++j) peak = at_least(peak, load<V>(scores + j * kWidth));
    const V shrink = exp2_negative(earlier - peak);
    V total = load<V>(totals_ + query) * shrink;
    for (size_t j = 0; j < count; ++j, scores += kWidth) {
      const V weight = exp2_negative(load<V>(scores) - peak);
      store(weight, scores);
      total += weight;
    }
    store(peak, peaks_ + query);
    store(total, totals_ + query);
    float* mixed = mixed_ + packed_index<float>(block_.width, 0, query);
    for (size_t i = block_.width; i > 0; --i, mixed += kWidth)
      store(load<V>(mixed) * shrink, mixed);
  }

  void finish() const {
    const size_t width = block_.width;
    for (size_t query = 0; query < block_.queries; ++query) {
      const float* from = mixed_ + packed_index<float>(width, 0, query);
      float* to = block_.out + query * block_.stride;
      const float share = 1 / totals_[query];
      for (size_t i = 0; i < width; ++i) to[i] = from[i * kWidth] * share;
    }
  }

  void keep_scores(const float* scores, size_t query, size_t key, size_t count) const {
    for (size_t lane = 0; lane < kLanes<V> && query + lane < block_.queries; ++lane) {
      float* to = block_.weights + (query + lane) * block_.keys + key;
      for (size_t j = 0; j < count; ++j) to[j] = scores[j * kWidth + lane];
    }
  }

  void finish_weights() const {
    for (size_t query = 0; query < block_.queries; ++query) {
      float* row = block_.weights + query * block_.keys;
      const size_t seen = std::min(block_.keys, block_.horizon + query + 1);
      for (size_t j = 0; j < seen; j += kLanes<V>) {
        const V scores = load<V>(row + j, seen - j, kHidden);
        store(exp2_negative(scores - peaks_[query]) / totals_[query], row + j, seen - j);
      }
      std::fill(row + seen, row + block_.keys, 0.0F);
    }
  }

  const AttentionBlock block_;
  const size_t lanes_;    // the queries, padded to whole panels
  const size_t row_;      // from one row of keys_ or values_ to the next
  float* const queries_;  // panels, width deep
  float* const mixed_;    // the same: the weighted sums of values so far
  float* const peaks_;    // each query's highest score so far
  float* const totals_;   // and its sum of weights
  float* const scores_;   // one tile of panels, kKeys deep
  float* const keys_;
  float* const values_;
};

}  // namespace gyre::kernels
