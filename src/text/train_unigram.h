// Learns Unigram (Kudo, 2018): fit the probabilities of many pieces by expectation-maximisation,
// drop those that would be missed least, and repeat.
#pragma once

#include <string>
#include <vector>

#include "text/train_words.h"
#include "text/unicode.h"

namespace gyre::text {

struct ScoredPiece {
  std::string text;
  double score;  // its log-probability, to six decimal places
};

// The likeliest piece comes first. `mark` stands for the space before a word.
std::vector<ScoredPiece> train_unigram(const WordCounts& words, VocabSize size, char32_t mark,
                                       const Unicode& unicode, Team& team);

}  // namespace gyre::text
