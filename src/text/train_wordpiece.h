// Learns WordPiece: start from characters, and keep joining the most frequent pair of neighbours.
#pragma once

#include <string>
#include <vector>

#include "text/train_words.h"
#include "text/unicode.h"
#include "text/wordpiece.h"

namespace gyre::text {

// The characters, then those that continue a word, then the joined pieces in the order learnt. Of
// two pairs that are equally frequent, that of the earlier pieces is joined first.
std::vector<std::string> train_wordpiece(WordCounts words, VocabSize size,
                                         WordPiece::Options options, const Unicode& unicode,
                                         Team& team);

}  // namespace gyre::text
