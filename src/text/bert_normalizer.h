// BERT's preparation of text: clean it, set ideographs apart, strip accents, lower the case.
#pragma once

#include "text/stages.h"
#include "text/unicode.h"

namespace gyre::text {

class BertNormalizer : public Normalizer {
 public:
  struct Options {
    bool clean_text;
    bool handle_chinese_chars;
    bool strip_accents;
    bool lowercase;
  };

  BertNormalizer(const Unicode& unicode, Options options) : unicode_(unicode), options_(options) {}

  void normalize(Chars& text, Chars& spare) const override;

 private:
  void clean(Chars& text) const;
  void pad_ideographs(Chars& text, Chars& spare) const;
  void strip_accents(Chars& text, Chars& spare) const;

  const Unicode& unicode_;
  Options options_;
};

}  // namespace gyre::text
