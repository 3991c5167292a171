// Grapheme clusters, after Unicode's annex 29. The rules for Hangul, flags and Indic conjuncts are
// left out: they join only characters that together are too long for a charsmap to look up.
#pragma once

#include "text/chars.h"
#include "text/unicode.h"

namespace gyre::text {

// `after_pictograph`: the cluster so far ends in a pictograph, any extenders, and then `last`.
inline bool joins(Grapheme last, Grapheme next, bool after_pictograph) {
  if (last == Grapheme::kControl || next == Grapheme::kControl) return false;
  return last == Grapheme::kPrepend || next == Grapheme::kExtend || next == Grapheme::kJoiner ||
         next == Grapheme::kSpacingMark ||
         (after_pictograph && last == Grapheme::kJoiner && next == Grapheme::kPictograph);
}

template <class Visit>
void for_each_grapheme(const Unicode& unicode, Span text, const Visit& visit) {
  for (const Char* end = text.begin(); end != text.end();) {
    const Char* begin = end++;
    Grapheme last = unicode[begin->code].grapheme;
    for (bool after_pictograph = false; end != text.end(); ++end) {
      const Grapheme next = unicode[end->code].grapheme;
      const bool crlf = end[-1].code == U'\r' && end->code == U'\n';
      if (!crlf && !joins(last, next, after_pictograph)) break;
      after_pictograph =
          last == Grapheme::kPictograph || (after_pictograph && last == Grapheme::kExtend);
      last = next;
    }
    visit(Span(begin, end));
  }
}

}  // namespace gyre::text
