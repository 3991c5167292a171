#include "text/tokenizer.h"

#include <functional>
#include <utility>

namespace gyre::text {

Tokenizer::Tokenizer(const Unicode& unicode, std::unique_ptr<Normalizer> normalizer,
                     std::unique_ptr<PreTokenizer> pre_tokenizer,
                     std::unique_ptr<SubwordModel> subwords)
    : verbatim_tokens_(unicode),
      normalizer_(std::move(normalizer)),
      normalized_tokens_(unicode),
      pre_tokenizer_(std::move(pre_tokenizer)),
      subwords_(std::move(subwords)) {}

void Tokenizer::add_token(std::string_view spelling, bool normalized, AddedTokens::Rule rule) {
  Workspace work;
  decode_utf8(spelling, work.original);
  if (normalized) {
    normalized_tokens_.add(normalize(Span(work.original), work), rule);
  } else {
    verbatim_tokens_.add(Span(work.original), rule);
  }
}

Tokenizer::Counts Tokenizer::encode(std::string_view utf8, Workspace& work, Tokens& tokens) const {
  int words = 0;
  const std::function<void(Token)> take_token = [&](Token token) {
    token.word = ++words;
    tokens.push_back(token);
  };
  const std::function<void(Span)> take_word = [&](Span word) {
    const std::size_t first = tokens.size();
    subwords_->encode(word, tokens);
    ++words;
    for (std::size_t i = first; i < tokens.size(); ++i) tokens[i].word = words;
  };
  decode_utf8(utf8, work.original);
  verbatim_tokens_.split(Span(work.original), take_token, [&](Span stretch) {
    normalized_tokens_.split(normalize(stretch, work), take_token,
                             [&](Span rest) { pre_tokenizer_->split(rest, take_word); });
  });
  return {static_cast<int>(work.original.size()), words};
}

Span Tokenizer::normalize(Span text, Workspace& work) const {
  if (!normalizer_) return text;
  work.normalized.assign(text.begin(), text.end());
  normalizer_->normalize(work.normalized, work.spare);
  return Span(work.normalized);
}

}  // namespace gyre::text
