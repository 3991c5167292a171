// The steps that normalisers are made of.
#pragma once

#include "text/chars.h"
#include "text/unicode.h"

namespace gyre::text {

// Replaces each character with what replace(character, out) appends.
template <class Replace>
void rewrite(Chars& text, Chars& spare, const Replace& replace) {
  spare.clear();
  spare.reserve(text.size());
  for (const Char next : text) replace(next, spare);
  text.swap(spare);
}

void remove_class(const Unicode& unicode, bool CharFacts::*member, Chars& text);

void lower_case(const Unicode& unicode, Chars& text, Chars& spare);

// Replaces each character with its `form`, and puts combining marks in their canonical order.
void decompose(const Unicode& unicode, std::u32string CharFacts::*form, Chars& text, Chars& spare);

}  // namespace gyre::text
