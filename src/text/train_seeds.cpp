#include "text/train_seeds.h"

#include <algorithm>
#include <array>
#include <queue>
#include <tuple>
#include <utility>

namespace gyre::text {
namespace {

constexpr std::size_t kSeedsPerPiece = 10;
constexpr std::size_t kFewestSeeds = 100000;

std::ptrdiff_t shared_length(Span a, Span b) {
  const auto same = [](Char x, Char y) { return x.code == y.code; };
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end(), same).first - a.begin();
}

bool sorts_before(Span a, Span b) {
  const auto less = [](Char x, Char y) { return x.code < y.code; };
  return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end(), less);
}

// Each is cut to the length of a piece.
std::vector<Counted> sorted_suffixes(const std::vector<Counted>& runs, SparsePoll& poll) {
  std::vector<Counted> suffixes;
  for (const auto& [text, count] : runs) {
    for (const Char* at = text.begin(); text.end() - at > 1; ++at) {
      suffixes.push_back(
          {{at, at + std::min<std::ptrdiff_t>(text.end() - at, kLongestPiece)}, count});
    }
  }
  std::sort(suffixes.begin(), suffixes.end(), [&](const Counted& a, const Counted& b) {
    poll();
    return sorts_before(a.text, b.text);
  });
  return suffixes;
}

struct Seed {
  Counted piece;
  bool promising;  // it recurs, and not always before the same character
  std::size_t order;

  // Better seeds come first: those that cover more of the text.
  bool operator<(const Seed& other) const {
    return std::tuple(other.promising, other.coverage(), order) <
           std::tuple(promising, coverage(), other.order);
  }
  double coverage() const { return piece.count * static_cast<double>(piece.text.size()); }
};

// Visits each distinct substring once. The suffixes that start with it are neighbours, so its count
// is complete at the last of them.
template <class Visit>
void for_each_substring(const std::vector<Counted>& suffixes, const Visit& visit) {
  std::array<double, kLongestPiece + 1> counts{};  // of the current suffix's prefixes, by length
  std::size_t order = 0;
  for (std::size_t i = 0; i < suffixes.size(); ++i) {
    const Span text = suffixes[i].text;
    const auto shared = i + 1 < suffixes.size() ? shared_length(text, suffixes[i + 1].text) : 0;
    for (auto length = text.size(); length > 1; --length) counts[length] += suffixes[i].count;
    double longer = 0;
    for (auto length = text.size(); length > std::max<std::ptrdiff_t>(shared, 1); --length) {
      const double count = std::exchange(counts[length], 0);
      visit(Seed{
          {{text.begin(), text.begin() + length}, count}, count > std::max(longer, 1.0), ++order});
      longer = count;
    }
  }
}

// The best seeds, in order.
std::vector<Seed> best_seeds(const std::vector<Counted>& runs, std::size_t most, Team& team) {
  SparsePoll poll(team);
  std::priority_queue<Seed> best;  // the worst is on top
  for_each_substring(sorted_suffixes(runs, poll), [&](const Seed& seed) {
    if (best.size() < most || seed < best.top()) best.push(seed);
    if (best.size() > most) best.pop();
    poll();
  });
  std::vector<Seed> seeds;
  for (; !best.empty(); best.pop(), poll()) seeds.push_back(best.top());
  std::reverse(seeds.begin(), seeds.end());
  return seeds;
}

}  // namespace

WordCounts cut_into_runs(const WordCounts& words, char32_t mark, const Unicode& unicode,
                         Team& team) {
  WordCounts runs;
  SparsePoll poll(team);
  const auto joins = [&](char32_t last, char32_t next) {
    return last == mark || unicode[last].punctuation == unicode[next].punctuation;
  };
  for (const auto& [word, count] : words) {
    for (std::size_t begin = 0, end = 1; begin < word.size(); ++end, poll()) {
      if (end < word.size() && end - begin < kLongestRun && joins(word[end - 1], word[end]))
        continue;
      runs[word.substr(begin, end - begin)] += count;
      begin = end;
    }
  }
  return runs;
}

std::vector<Counted> seed_pieces(const std::vector<Counted>& runs, std::size_t wanted, Team& team) {
  std::vector<Counted> pieces;
  for (const Seed& seed : best_seeds(runs, std::max(kFewestSeeds, kSeedsPerPiece * wanted), team)) {
    if (seed.promising || pieces.size() < wanted) pieces.push_back(seed.piece);
  }
  return pieces;
}

}  // namespace gyre::text
