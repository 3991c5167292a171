#include "text/trie.h"

#include <utility>

namespace gyre::text {

Trie::Trie(const std::vector<std::string_view>& keys) {
  Chars key;
  for (std::size_t id = 0; id < keys.size(); ++id) {
    decode_utf8(keys[id], key);
    insert(Span(key), static_cast<int>(id));
  }
}

Trie::Node Trie::insert(Span key, int id) {
  Node node = kRoot;
  for (const Char& next : key) {
    if (last_node_ >= edges_.size() / 2) grow();
    Edge& edge = edges_[slot(node, next.code)];
    if (edge.parent == kUnused) edge = {node, next.code, ++last_node_, -1};
    if (&next + 1 == key.end() && id >= 0) edge.id = id;
    node = edge.child;
  }
  return node;
}

void Trie::grow() {
  const std::vector<Edge> old = std::exchange(edges_, std::vector<Edge>(edges_.size() * 2));
  ++bits_;
  for (const Edge& edge : old) {
    if (edge.parent != kUnused) edges_[slot(edge.parent, edge.code)] = edge;
  }
}

}  // namespace gyre::text
