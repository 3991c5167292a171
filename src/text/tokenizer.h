// The way from one text to its tokens.
#pragma once

#include <memory>
#include <string_view>

#include "text/added_tokens.h"
#include "text/stages.h"

namespace gyre::text {

class Tokenizer {
 public:
  // One for each thread, so that a text costs no allocation.
  struct Workspace {
    Chars original, normalized, spare;
  };

  struct Counts {
    int characters = 0;
    int words = 0;
  };

  // `normalizer` may be null.
  Tokenizer(const Unicode& unicode, std::unique_ptr<Normalizer> normalizer,
            std::unique_ptr<PreTokenizer> pre_tokenizer, std::unique_ptr<SubwordModel> subwords);

  // A `normalized` token is sought in the normalised text, under its normalised spelling.
  void add_token(std::string_view spelling, bool normalized, AddedTokens::Rule rule);

  // Whether a text that is cut at white space gives the tokens of the whole.
  bool can_cut_at_space() const {
    return !verbatim_tokens_.spans_space() && !normalized_tokens_.spans_space();
  }

  // Appends the tokens of `utf8`. An added token counts as a word.
  Counts encode(std::string_view utf8, Workspace& work, Tokens& tokens) const;

 private:
  Span normalize(Span text, Workspace& work) const;

  AddedTokens verbatim_tokens_;
  std::unique_ptr<Normalizer> normalizer_;
  AddedTokens normalized_tokens_;
  std::unique_ptr<PreTokenizer> pre_tokenizer_;
  std::unique_ptr<SubwordModel> subwords_;
};

}  // namespace gyre::text
