// Sequences end to end, with no padding.
#pragma once

#include <cstddef>
#include <vector>

namespace gyre {

using std::size_t;

struct Batch {
  std::vector<int> ids, segments, positions;  // one for each token
  std::vector<size_t> starts{0};              // where each sequence starts, and then the total

  size_t sequences() const { return starts.size() - 1; }
  size_t tokens() const { return starts.back(); }
  size_t length(size_t sequence) const { return starts[sequence + 1] - starts[sequence]; }

  std::vector<size_t> first_tokens() const { return {starts.begin(), starts.end() - 1}; }

  // Sequences [first, last).
  Batch slice(size_t first, size_t last) const {
    const auto cut = [&](const std::vector<int>& values) {
      return std::vector<int>(values.data() + starts[first], values.data() + starts[last]);
    };
    Batch part{cut(ids), cut(segments), cut(positions)};
    for (size_t i = first; i < last; ++i) part.starts.push_back(part.tokens() + length(i));
    return part;
  }

  // Calls run(part, first sequence) on slices that are large enough to repay a sweep over the
  // weights, and small enough that memory does not grow with the number of sequences.
  template <class Run>
  void in_parts(const Run& run) const {
    constexpr size_t kTokens = 2048;
    for (size_t first = 0, last = 0; first < sequences(); first = last) {
      ++last;
      while (last < sequences() && starts[last + 1] - starts[first] <= kTokens) ++last;
      run(slice(first, last), first);
    }
  }
};

}  // namespace gyre
