#include "text/unigram.h"

#include <algorithm>
#include <array>
#include <utility>

namespace gyre::text {

namespace {

constexpr double kUnknownPenalty = 10;   // below the rarest piece, as in SentencePiece
constexpr std::size_t kShortWord = 128;  // the paths of a shorter word need no allocation

}  // namespace

Unigram::Unigram(const std::vector<std::string_view>& pieces, std::vector<double> scores,
                 int unknown_id)
    : pieces_(pieces),
      scores_(std::move(scores)),
      unknown_id_(unknown_id),
      unknown_score_(*std::min_element(scores_.begin(), scores_.end()) - kUnknownPenalty) {}

void Unigram::encode(Span word, Tokens& tokens) const {
  const auto places = static_cast<std::size_t>(word.size()) + 1;
  std::array<Path, kShortWord> few;
  std::vector<Path> many(places > kShortWord ? places : 0);
  Path* best = many.empty() ? few.data() : many.data();
  std::fill_n(best, places, Path{});
  find_paths(word, best);
  trace_back(word, best, tokens);
}

// Viterbi's algorithm. Of two paths with one score, that with the longer last piece stays.
void Unigram::find_paths(Span word, Path* best) const {
  for (const Char* at = word.begin(); at != word.end(); ++at, ++best) {
    const auto offer = [&](int id, int length, double score) {
      const Path path{best->score + score, id, length};
      if (best[length].length == 0 || path.score > best[length].score) best[length] = path;
    };
    bool known = false;
    pieces_.for_each_prefix({at, word.end()}, Trie::kRoot, [&](Trie::Match piece) {
      known |= piece.end == at + 1;
      offer(piece.id, static_cast<int>(piece.end - at), scores_[piece.id]);
    });
    if (!known) offer(unknown_id_, 1, unknown_score_);
  }
}

void Unigram::trace_back(Span word, const Path* best, Tokens& tokens) const {
  const auto before = static_cast<std::ptrdiff_t>(tokens.size());
  for (std::ptrdiff_t end = word.size(); end > 0;) {
    const int id = best[end].id;
    std::ptrdiff_t begin = end - best[end].length;
    while (id == unknown_id_ && begin > 0 && best[begin].id == id) begin -= best[begin].length;
    tokens.emplace_back(id, Span(word.begin() + begin, word.begin() + end));
    end = begin;
  }
  std::reverse(tokens.begin() + before, tokens.end());
}

}  // namespace gyre::text
