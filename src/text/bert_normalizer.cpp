#include "text/bert_normalizer.h"

#include <algorithm>

#include "text/rewrite.h"

namespace gyre::text {

void BertNormalizer::normalize(Chars& text, Chars& spare) const {
  if (options_.clean_text) clean(text);
  if (options_.handle_chinese_chars) pad_ideographs(text, spare);
  if (options_.strip_accents) strip_accents(text, spare);
  if (options_.lowercase) lower_case(unicode_, text, spare);
}

void BertNormalizer::clean(Chars& text) const {
  remove_class(unicode_, &CharFacts::control, text);
  for (Char& next : text) {
    if (unicode_[next.code].space) next.code = U' ';
  }
}

void BertNormalizer::pad_ideographs(Chars& text, Chars& spare) const {
  const auto is_ideograph = [&](Char next) { return unicode_[next.code].ideograph; };
  if (std::none_of(text.begin(), text.end(), is_ideograph)) return;
  rewrite(text, spare, [&](Char next, Chars& out) {
    const Char space{U' ', next.origin};
    if (is_ideograph(next)) {
      out.insert(out.end(), {space, next, space});
    } else {
      out.push_back(next);
    }
  });
}

void BertNormalizer::strip_accents(Chars& text, Chars& spare) const {
  decompose(unicode_, &CharFacts::decomposed, text, spare);
  remove_class(unicode_, &CharFacts::accent, text);
}

}  // namespace gyre::text
