#include "text/wordpiece.h"

namespace gyre::text {

WordPiece::WordPiece(const std::vector<std::string_view>& pieces, Options options)
    : pieces_(pieces), unknown_id_(options.unknown_id), max_word_length_(options.max_word_length) {
  Chars key;
  decode_utf8(options.prefix, key);
  after_prefix_ = pieces_.insert(Span(key), -1);
}

void WordPiece::encode(Span word, Tokens& tokens) const {
  const auto before = static_cast<std::ptrdiff_t>(tokens.size());
  if (word.size() <= max_word_length_ && cover(word, tokens)) return;
  tokens.erase(tokens.begin() + before, tokens.end());
  tokens.emplace_back(unknown_id_, word);
}

bool WordPiece::cover(Span word, Tokens& tokens) const {
  Trie::Node node = Trie::kRoot;
  for (const Char* at = word.begin(); at != word.end(); node = after_prefix_) {
    const Trie::Match piece = pieces_.longest_prefix({at, word.end()}, node);
    if (!piece) return false;
    tokens.emplace_back(piece.id, Span(at, piece.end));
    at = piece.end;
  }
  return true;
}

}  // namespace gyre::text
