// BERT's words: white space parts them, and each punctuation mark is a word of its own.
#pragma once

#include "text/stages.h"
#include "text/unicode.h"

namespace gyre::text {

class BertPreTokenizer : public PreTokenizer {
 public:
  explicit BertPreTokenizer(const Unicode& unicode) : unicode_(unicode) {}

  void split(Span text, Chars& /*spare*/, const VisitWord& visit) const override {
    const Char* begin = text.begin();
    for (const Char& next : text) {
      const CharFacts& facts = unicode_[next.code];
      if (!facts.space && !facts.punctuation) continue;
      if (begin != &next) visit({begin, &next});
      begin = &next + 1;
      if (facts.punctuation) visit({&next, begin});
    }
    if (begin != text.end()) visit({begin, text.end()});
  }

 private:
  const Unicode& unicode_;
};

}  // namespace gyre::text
