// Strings with ids, arranged to find those that a text starts with.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "text/chars.h"

namespace gyre::text {

class Trie {
 public:
  using Node = std::uint32_t;
  static constexpr Node kRoot = 1;

  struct Match {
    int id = -1;
    const Char* end = nullptr;
    explicit operator bool() const { return id >= 0; }
  };

  Trie() = default;

  // A key's id is its place. Of two that are equal, the later is used.
  explicit Trie(const std::vector<std::string_view>& keys);

  // Adds `key` below the root and returns its node. An id that is not negative replaces any other.
  Node insert(Span key, int id);

  bool empty() const { return last_node_ == kRoot; }

  // Calls visit(match), shortest first, for each non-empty key below `node` that starts `text`.
  template <class Visit>
  void for_each_prefix(Span text, Node node, const Visit& visit) const {
    for (const Char& next : text) {
      const Edge& edge = edges_[slot(node, next.code)];
      if (edge.parent == kUnused) return;
      if (edge.id >= 0) visit(Match{edge.id, &next + 1});
      node = edge.child;
    }
  }

  Match longest_prefix(Span text, Node node = kRoot) const {
    Match longest;
    for_each_prefix(text, node, [&](Match match) { longest = match; });
    return longest;
  }

  // The id of `key`, or -1.
  int find(Span key) const {
    const Match longest = longest_prefix(key);
    return longest.end == key.end() ? longest.id : -1;
  }

 private:
  static constexpr Node kUnused = 0;

  // All edges share one hash table, so a step costs the same at a node with 10,000 children.
  struct Edge {
    Node parent = kUnused;
    char32_t code = 0;
    Node child = kUnused;
    int id = -1;  // of the key that ends at the child
  };

  // Where the edge is, or where it would go.
  std::size_t slot(Node parent, char32_t code) const {
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;  // spreads neighbouring keys
    std::size_t at = ((std::uint64_t{code} << 32 | parent) * kGoldenRatio) >> (64 - bits_);
    while (edges_[at].parent != kUnused &&
           (edges_[at].parent != parent || edges_[at].code != code)) {
      at = (at + 1) & (edges_.size() - 1);
    }
    return at;
  }

  void grow();

  int bits_ = 8;
  std::vector<Edge> edges_ = std::vector<Edge>(std::size_t{1} << bits_);  // at most half full
  Node last_node_ = kRoot;
};

}  // namespace gyre::text
