#include "r_text.h"

#include <memory>
#include <string>

#include "text/batch.h"
#include "text/bert_normalizer.h"
#include "text/bert_pre_tokenizer.h"
#include "text/wordpiece.h"

namespace {

using namespace gyre::text;
using gyre::known_unicode;
using Strings = std::vector<std::string_view>;

std::unique_ptr<Normalizer> make_normalizer(SEXP settings) {
  if (Rf_isNull(settings)) return nullptr;
  const Rcpp::List list(settings);
  const BertNormalizer::Options options{list["clean_text"], list["handle_chinese_chars"],
                                        list["strip_accents"], list["lowercase"]};
  return std::make_unique<BertNormalizer>(known_unicode(), options);
}

std::unique_ptr<SubwordModel> make_subwords(const Rcpp::List& settings, Strings vocab) {
  vocab.resize(Rcpp::as<std::size_t>(settings["size"]));
  const std::string prefix = settings["prefix"];
  const WordPiece::Options options{prefix, settings["unknown_id"], settings["max_word_length"]};
  return std::make_unique<WordPiece>(vocab, options);
}

void add_tokens(Tokenizer& tokenizer, const Rcpp::List& added, const Strings& vocab) {
  const Rcpp::IntegerVector id = added["id"];
  const Rcpp::LogicalVector normalized = added["normalized"];
  const Rcpp::LogicalVector single_word = added["single_word"];
  const Rcpp::LogicalVector lstrip = added["lstrip"];
  const Rcpp::LogicalVector rstrip = added["rstrip"];
  for (R_xlen_t i = 0; i < id.size(); ++i) {
    tokenizer.add_token(vocab.at(id[i]), normalized[i] == TRUE,
                        {id[i], single_word[i] == TRUE, lstrip[i] == TRUE, rstrip[i] == TRUE});
  }
}

Rcpp::IntegerVector new_integers(std::size_t length) {
  return gyre::call_r([&] { return Rf_allocVector(INTSXP, static_cast<R_xlen_t>(length)); });
}

}  // namespace

// `settings` has passed `check_tokenizer()`. The result shares no memory with it.
// [[Rcpp::export(rng = false)]]
SEXP cpp_compile_tokenizer(const Rcpp::List& settings) {
  const Strings vocab = gyre::string_views(settings["vocab"]);
  auto tokenizer =
      std::make_unique<Tokenizer>(known_unicode(), make_normalizer(settings["normalizer"]),
                                  std::make_unique<BertPreTokenizer>(known_unicode()),
                                  make_subwords(settings["subwords"], vocab));
  add_tokens(*tokenizer, settings["added_tokens"], vocab);
  return Rcpp::XPtr<Tokenizer>(tokenizer.release());
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_tokenize(SEXP compiled, const Rcpp::CharacterVector& text, bool offsets,
                        int threads) {
  gyre::Team team = gyre::interruptible_team(threads);
  const TokenBatch batch(*Rcpp::XPtr<Tokenizer>(compiled), gyre::string_views(text), team);
  Rcpp::IntegerVector ids = new_integers(batch.size());
  Rcpp::IntegerVector word = new_integers(batch.size());
  Rcpp::List tokens =
      Rcpp::List::create(Rcpp::Named("ids") = ids, Rcpp::Named("lengths") = batch.lengths(),
                         Rcpp::Named("word") = word);
  TokenBatch::Columns columns{ids.begin(), word.begin(), nullptr, nullptr};
  if (offsets) {
    Rcpp::IntegerVector start = new_integers(batch.size());
    Rcpp::IntegerVector end = new_integers(batch.size());
    tokens.push_back(start, "start");
    tokens.push_back(end, "end");
    columns.starts = start.begin();
    columns.ends = end.begin();
  }
  batch.write(columns, team);
  return tokens;
}
