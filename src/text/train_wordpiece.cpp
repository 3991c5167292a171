#include "text/train_wordpiece.h"

#include <iterator>

#include "text/train_merger.h"

namespace gyre::text {
namespace {

// They would be encoded as unknown, whatever the vocabulary.
void drop_long_words(WordCounts& words, std::size_t longest) {
  for (auto word = words.begin(); word != words.end();) {
    word = word->first.size() > longest ? words.erase(word) : std::next(word);
  }
}

// A character may stand anywhere in a new word, unless it is always a word of its own.
void add_alphabet(GrowingVocabulary& vocabulary, const WordCounts& words, const Unicode& unicode,
                  Team& team) {
  const auto characters = count_characters(words, team);
  for (const auto& [code, count] : characters) vocabulary.character(code, false);
  for (const auto& [code, count] : characters) {
    if (!unicode[code].punctuation && !unicode[code].ideograph) vocabulary.character(code, true);
  }
}

}  // namespace

std::vector<std::string> train_wordpiece(WordCounts words, VocabSize size,
                                         WordPiece::Options options, const Unicode& unicode,
                                         Team& team) {
  drop_long_words(words, options.max_word_length);
  require_training_memory(words);
  GrowingVocabulary vocabulary(options.prefix);
  add_alphabet(vocabulary, words, unicode, team);
  const std::vector<std::string>& pieces = vocabulary.pieces();
  const std::size_t wanted = pieces.size() + size.room_beside(pieces.size());
  Merger merger(vocabulary, team);
  for (const auto& [word, count] : words) merger.add_word(word, count);
  while (pieces.size() < wanted && merger.join_best_pair()) team.poll();
  return pieces;
}

}  // namespace gyre::text
