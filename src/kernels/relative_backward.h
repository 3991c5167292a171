// The gradients of XLNet's position and segment terms.
#pragma once

#include "kernels/relative.h"
#include "kernels/rows.h"

namespace gyre::kernels {

template <class Isa>
class RelativeBackward {
 public:
  using V = typename Isa::Floats;

  RelativeBackward(const AttentionBlock& block, const AttentionGradients& gradients,
                   const RelativeScores<Isa>& scores, Scratch& scratch)
      : block_(block),
        terms_(*block.relative),
        to_(gradients.relative),
        scores_(scores),
        query_rows_(scratch, block.queries, block.width),
        d_queries_(scratch, block.queries, block.width),
        d_gaps_(scratch.take(packed_size<float>(1, block.queries))) {
    query_rows_.read(block.q, block.stride, block.queries, terms_.position_bias);
    d_queries_.clear();
    std::fill_n(d_gaps_, packed_size<float>(1, block.queries), 0.0F);
  }

  // The tile holds the scores' gradients.
  void add(const ScoreTile& tile) const {
    const DistanceRange distances = scores_.range(tile);
    const size_t lanes = tile.last - tile.first;
    float* const table = scores_.table();
    std::fill_n(table, distances.count * lanes, 0.0F);
    scores_.pair_up(tile, distances, table, [](float score, float& cell) { cell += score; });
    multiply<Isa, V>({block_.width,
                      distances.count,
                      lanes / kLine,
                      scores_.distance_row(distances.nearest),
                      1,
                      block_.stride,
                      {table, lanes, kLine},
                      d_queries_.into(tile.first),
                      true});
    float* const rows = to_.distances + distances.nearest * static_cast<std::ptrdiff_t>(to_.row);
    multiply<Isa, V>({distances.count,
                      std::min(tile.last, block_.queries) - tile.first,
                      panel_count<float>(block_.width),
                      table,
                      lanes,
                      1,
                      query_rows_.from(tile.first),
                      {rows, to_.row, kLine},
                      true});
    if (terms_.query_segments) add_gaps(tile);
  }

  // `d_queries` comes with the content term's gradient, and leaves with all three.
  void finish(const HeadLanes<V>& d_queries) const {
    for (size_t query = 0; query < block_.queries; ++query) {
      const float *q = block_.q + query * block_.stride, *position = d_queries_.lane(query);
      float* total = d_queries.lane(query);
      for (size_t i = 0; i < block_.width; ++i) {
        const float segment = d_gaps_[query] * (terms_.other_segment[i] - terms_.same_segment[i]);
        to_.content_bias[i] += total[i * kLine];
        to_.position_bias[i] += position[i * kLine];
        to_.segment_bias[i] += segment;
        to_.other_segment[i] += d_gaps_[query] * (q[i] + terms_.segment_bias[i]);
        total[i * kLine] += position[i * kLine] + segment;
      }
    }
  }

 private:
  void add_gaps(const ScoreTile& tile) const {
    for (size_t i = tile.first; i < tile.last; i += kLanes<V>) {
      V sum = load<V>(d_gaps_ + i);
      for (size_t j = 0; j < tile.keys; ++j) {
        const V score = load<V>(tile.scores + j * tile.row + (i - tile.first));
        sum += scores_.if_apart(i, tile.key + j, score);
      }
      store(sum, d_gaps_ + i);
    }
  }

  const AttentionBlock& block_;
  const RelativeTerms& terms_;
  const RelativeGradients& to_;
  const RelativeScores<Isa>& scores_;
  const HeadRows<V> query_rows_;
  const HeadLanes<V> d_queries_;
  float* const d_gaps_;
};

}  // namespace gyre::kernels
