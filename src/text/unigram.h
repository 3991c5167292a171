// Unigram: of all the ways to cut a word into pieces, take the one whose scores add up highest.
#pragma once

#include <string_view>
#include <vector>

#include "text/stages.h"
#include "text/trie.h"

namespace gyre::text {

class Unigram : public SubwordModel {
 public:
  // `pieces` and their `scores`, which are log-probabilities, are in id order.
  Unigram(const std::vector<std::string_view>& pieces, std::vector<double> scores, int unknown_id);

  // A run of characters that no piece covers is one unknown token.
  void encode(Span word, Tokens& tokens) const override;
  int find(Span word) const override { return pieces_.find(word); }

 private:
  // The best way to cut the characters before some place: its score and its last piece.
  struct Path {
    double score;
    int id;
    int length;  // of that piece; 0 until a way is found
  };

  void find_paths(Span word, Path* best) const;
  void trace_back(Span word, const Path* best, Tokens& tokens) const;

  Trie pieces_;
  std::vector<double> scores_;
  int unknown_id_;
  double unknown_score_;
};

}  // namespace gyre::text
