// Hides the keys that a query may not see.
#pragma once

#include "kernels/heads.h"

namespace gyre::kernels {

constexpr float kHidden = -std::numeric_limits<float>::infinity();

// Queries [first, last), in whole panels, against keys [key, key + keys). Its scores have a row for
// each key and a lane for each query.
struct ScoreTile {
  size_t first, last, key, keys;
  float* scores;
  size_t row;
};

enum class View { none, part, whole };

template <class V>
class Blinds {
 public:
  Blinds(const AttentionBlock& block, Scratch& scratch)
      : sight_(block.sight),
        queries_(block.queries),
        first_(read_lanes<V>(scratch, sight_.first, queries_)),
        last_(read_lanes<V>(scratch, sight_.last, queries_)),
        reach_(read_lanes<V>(scratch, sight_.reach, queries_)) {}

  // Most tiles are seen whole or not at all, and then need no work here.
  View view(const ScoreTile& tile) const {
    const int begin = static_cast<int>(tile.key), end = static_cast<int>(tile.key + tile.keys);
    int lowest = sight_.ranks ? sight_.ranks[begin] : 0, highest = lowest;
    for (int j = begin; sight_.ranks && j < end; ++j) {
      lowest = std::min(lowest, sight_.ranks[j]);
      highest = std::max(highest, sight_.ranks[j]);
    }
    bool any = false, all = !sight_.mask;
    for (size_t i = tile.first; i < std::min(tile.last, queries_); ++i) {
      const int reach = sight_.reach ? sight_.reach[i] : 1;
      any |= sight_.first[i] < end && sight_.last[i] >= begin && lowest < reach;
      all &= sight_.first[i] <= begin && sight_.last[i] >= end - 1 && highest < reach;
    }
    return !any ? View::none : all ? View::whole : View::part;
  }

  void hide(const ScoreTile& tile) const {
    for (size_t i = tile.first; i < tile.last; i += kLanes<V>) {
      const V first = load<V>(first_ + i), last = load<V>(last_ + i);
      const V reach = sight_.reach ? load<V>(reach_ + i) : splat<V>(1);
      float* scores = tile.scores + (i - tile.first);
      for (size_t j = tile.key; j < tile.key + tile.keys; ++j, scores += tile.row) {
        const auto place = static_cast<float>(j);
        const auto rank = static_cast<float>(sight_.ranks ? sight_.ranks[j] : 0);
        V x = load<V>(scores);
        x = first > place ? splat<V>(kHidden) : x;
        x = last < place ? splat<V>(kHidden) : x;
        store(reach <= rank ? splat<V>(kHidden) : x, scores);
      }
    }
    for (size_t i = tile.first; sight_.mask && i < std::min(tile.last, queries_); ++i) {
      for (size_t j = 0; j < tile.keys; ++j) {
        if (!sight_.mask[i][tile.key + j]) tile.scores[j * tile.row + i - tile.first] = kHidden;
      }
    }
  }

 private:
  const Sight sight_;
  const size_t queries_;
  const float *const first_, *const last_, *const reach_;
};

}  // namespace gyre::kernels
