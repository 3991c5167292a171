// The three stages that differ between kinds of tokenizer. Many threads share each of them.
#pragma once

#include <functional>

#include "text/chars.h"

namespace gyre::text {

struct Stage {
  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;
};

struct Normalizer : Stage {
  // Rewrites `text`, keeping the origins in order. `spare` is working space.
  virtual void normalize(Chars& text, Chars& spare) const = 0;
};

struct PreTokenizer : Stage {
  using VisitWord = std::function<void(Span word)>;

  // Visits the words of `text` in order. None is empty, and none spans white space.
  virtual void split(Span text, const VisitWord& visit) const = 0;
};

struct SubwordModel : Stage {
  // Appends at least one token.
  virtual void encode(Span word, Tokens& tokens) const = 0;
};

}  // namespace gyre::text
