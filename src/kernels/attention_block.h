// One piece of attention: one head, and one run of a sequence's queries against all its keys.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/buffer.h"

namespace gyre::kernels {

using std::size_t;

// Query i sees key j if every rule that is present allows it.
struct Sight {
  const int *first, *last;          // first[i] <= j <= last[i]
  const int *reach, *ranks;         // ranks[j] < reach[i]; or null
  const std::uint8_t* const* mask;  // mask[i][j] != 0; or null
};

// XLNet's score, in place of q . k:
//   (q + content_bias) . k + (q + position_bias) . distances[position i - position j]
//   + (q + segment_bias) . (same_segment or other_segment)
struct RelativeTerms {
  const float *content_bias, *position_bias, *segment_bias;
  const float* distances;  // the row of distance 0, among rows laid out as k's
  const float *same_segment, *other_segment;
  const int *query_positions, *key_positions;
  const int *query_segments, *key_segments;  // null if all are alike
};

// softmax(scores / sqrt(width)) v. A query that sees no key gets zeros.
struct AttentionBlock {
  static constexpr size_t kMaxQueries = 256;

  size_t queries, keys, width;
  const float *q, *k, *v;  // a row a token, `stride` apart
  float* out;              // laid out as q
  size_t stride;
  Sight sight;
  const RelativeTerms* relative;  // or null
  float* weights;                 // a row of `keys` for each query, or null if they are not wanted
};

}  // namespace gyre::kernels
