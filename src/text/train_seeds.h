// Where Unigram training starts: the stretches that pieces must cover, and far too many pieces.
#pragma once

#include <cstdint>
#include <vector>

#include "text/train_words.h"
#include "text/unicode.h"

namespace gyre::text {

constexpr int kLongestPiece = 16;
constexpr int kLongestRun = 32;

// Characters that belong to another object, and how often they occur.
struct Counted {
  Span text;
  double count;
};

// Cuts words where punctuation starts and ends, so that no piece holds both. The `mark` for a space
// stays with what follows it. A run that is too long is cut too.
WordCounts cut_into_runs(const WordCounts& words, char32_t mark, const Unicode& unicode,
                         Team& team);

// Substrings of two or more characters: the best of those that recur, and enough others to make
// `wanted` if the runs have that many.
std::vector<Counted> seed_pieces(const std::vector<Counted>& runs, std::size_t wanted, Team& team);

}  // namespace gyre::text
