// What the bindings for text share.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "r_support.h"
#include "text/stages.h"
#include "text/unicode.h"

namespace gyre {

// The facts that R has supplied so far. They hold for every tokenizer.
text::Unicode& known_unicode();

// The stages, from the fields of `native_settings()`.
std::unique_ptr<text::Normalizer> make_normalizer(const Rcpp::List& steps);
std::unique_ptr<text::PreTokenizer> make_pre_tokenizer(const Rcpp::List& steps);
std::unique_ptr<text::SubwordModel> make_subwords(const Rcpp::List& settings,
                                                  std::vector<std::string_view> vocab);

// The bytes of each string, with none for NA. They last as long as `strings`.
inline std::vector<std::string_view> string_views(const Rcpp::CharacterVector& strings) {
  std::vector<std::string_view> views(strings.size());
  for (R_xlen_t i = 0; i < strings.size(); ++i) {
    SEXP string = STRING_ELT(strings, i);
    if (string != NA_STRING) views[i] = {CHAR(string), static_cast<std::size_t>(LENGTH(string))};
  }
  return views;
}

}  // namespace gyre
