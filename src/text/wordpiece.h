// WordPiece: take the longest piece that starts the word, then the longest that continues it.
#pragma once

#include <string_view>
#include <vector>

#include "text/stages.h"
#include "text/trie.h"

namespace gyre::text {

class WordPiece : public SubwordModel {
 public:
  struct Options {
    std::string_view prefix;  // starts the pieces that continue a word
    int unknown_id;
    int max_word_length;
  };

  // `pieces` are in id order. Of two that are equal, the later is used.
  WordPiece(const std::vector<std::string_view>& pieces, Options options);

  // A word that is too long, or that pieces cannot cover, is one unknown token.
  void encode(Span word, Tokens& tokens) const override;
  int find(Span word) const override { return pieces_.find(word); }

 private:
  bool cover(Span word, Tokens& tokens) const;

  Trie pieces_;
  Trie::Node after_prefix_ = Trie::kRoot;
  int unknown_id_;
  int max_word_length_;
};

}  // namespace gyre::text
