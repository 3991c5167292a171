// SentencePiece's words: each starts with a mark that stands for the space before it.
#pragma once

#include <cstdint>

#include "text/stages.h"
#include "text/unicode.h"

namespace gyre::text {

class WhitespaceSplit : public PreTokenizer {
 public:
  explicit WhitespaceSplit(const Unicode& unicode) : unicode_(unicode) {}

  void split(Span text, Chars& spare, const VisitWord& visit) const override;

 private:
  const Unicode& unicode_;
};

class Metaspace : public PreTokenizer {
 public:
  // Which stretches get a mark if they lack one: all, the one that starts the text, or none.
  enum class Prepend : std::uint8_t { kAlways, kFirst, kNever };

  struct Options {
    char32_t mark;
    Prepend prepend;
    bool split;             // whether each mark starts a word
    bool whitespace_first;  // whether WhitespaceSplit has its turn first
  };

  Metaspace(const Unicode& unicode, Options options) : whitespace_(unicode), options_(options) {}

  void split(Span text, Chars& spare, const VisitWord& visit) const override;
  char32_t space_mark() const override { return options_.mark; }
  bool can_cut_at_space() const override {
    return options_.whitespace_first && options_.prepend != Prepend::kFirst;
  }

 private:
  void mark_spaces(Span text, Chars& marked) const;
  void split_at_marks(Span marked, const VisitWord& visit) const;

  WhitespaceSplit whitespace_;
  Options options_;
};

}  // namespace gyre::text
