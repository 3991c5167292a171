#include "text/train_unigram.h"

#include <algorithm>
#include <utility>

#include "text/train_unigram_model.h"

namespace gyre::text {
namespace {

constexpr int kStepsPerRound = 2;

// Holds the characters that runs and pieces point to.
class Spelling {
 public:
  explicit Spelling(const WordCounts& words) {
    for (const auto& [word, count] : words) {
      for (const char32_t code : word) chars_.push_back({code, 0});
    }
    const Char* at = chars_.data();
    for (const auto& [word, count] : words) {
      words_.push_back({{at, at + word.size()}, static_cast<double>(count)});
      at += word.size();
    }
  }
  Spelling(const Spelling&) = delete;
  Spelling& operator=(const Spelling&) = delete;

  const std::vector<Counted>& words() const { return words_; }

 private:
  Chars chars_;
  std::vector<Counted> words_;
};

WordCounts alphabet_of(const WordCounts& words, Team& team) {
  WordCounts alphabet;
  for (const auto& [code, count] : count_characters(words, team)) alphabet[{code}] = count;
  return alphabet;
}

// Each round drops a fifth of the longer pieces. A piece's loss assumes that its stand-ins stay, so
// not many may go at once.
std::vector<ScoredPiece> fit_and_prune(std::vector<Counted> pieces, std::size_t alphabet,
                                       std::size_t room, const std::vector<Counted>& runs,
                                       Team& team) {
  const std::size_t wanted = alphabet + room;
  for (;;) {
    const std::size_t size = pieces.size();
    UnigramModel model(std::move(pieces), team);
    for (int step = 0; step < kStepsPerRound; ++step) model.fit(runs);
    if (size <= wanted) return model.scored();
    pieces = model.most_useful(std::max(wanted, size - ceil_div(size - alphabet, 5)));
  }
}

}  // namespace

std::vector<ScoredPiece> train_unigram(const WordCounts& words, VocabSize size, char32_t mark,
                                       const Unicode& unicode, Team& team) {
  require_training_memory(words);
  const Spelling alphabet(alphabet_of(words, team));
  std::vector<Counted> pieces = alphabet.words();
  const std::size_t room = size.room_beside(pieces.size());
  const Spelling runs(cut_into_runs(words, mark, unicode, team));
  for (const Counted& seed : seed_pieces(runs.words(), room, team)) pieces.push_back(seed);
  return fit_and_prune(std::move(pieces), alphabet.words().size(), room, runs.words(), team);
}

}  // namespace gyre::text
