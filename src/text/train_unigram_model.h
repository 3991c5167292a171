// A set of pieces with their probabilities: how to fit them, and what each piece is worth.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "text/train_arithmetic.h"
#include "text/train_seeds.h"
#include "text/train_unigram.h"
#include "text/trie.h"

namespace gyre::text {

class UnigramModel {
 public:
  UnigramModel(std::vector<Counted> pieces, Team& team) : pieces_(std::move(pieces)), team_(team) {
    SparsePoll poll(team);
    for (std::size_t id = 0; id < pieces_.size(); ++id, poll()) {
      trie_.insert(pieces_[id].text, static_cast<int>(id));
    }
    normalize();
  }

  // One step of EM: each piece's count becomes the one expected over all cuts of the runs.
  void fit(const std::vector<Counted>& runs) {
    Units units(pieces_.size());
    team_.run_ranges(runs.size(), kGrain, [&](std::size_t begin, std::size_t end) {
      std::vector<Edge> edges;
      for (std::size_t i = begin; i < end; ++i) expect(runs[i], edges, units);
    });
    for (std::size_t id = 0; id < pieces_.size(); ++id) {
      pieces_[id].count = std::max(static_cast<double>(units[id]) * kCountUnit, kLeastCount);
    }
    normalize();
  }

  // The characters, and the other pieces that would be missed most.
  std::vector<Counted> most_useful(std::size_t count) const {
    std::vector<std::pair<double, std::size_t>> ranks(pieces_.size());
    team_.run_ranges(ranks.size(), kGrain, [&](std::size_t begin, std::size_t end) {
      std::vector<Edge> edges;
      for (std::size_t id = begin; id < end; ++id) ranks[id] = {-loss(pieces_[id], edges), id};
    });
    std::sort(ranks.begin(), ranks.end());
    std::vector<Counted> kept;
    for (std::size_t i = 0; i < count; ++i) kept.push_back(pieces_[ranks[i].second]);
    return kept;
  }

  std::vector<ScoredPiece> scored() const {
    std::vector<ScoredPiece> scored(pieces_.size());
    for (std::size_t id = 0; id < pieces_.size(); ++id) {
      for (const Char next : pieces_[id].text) append_utf8(next.code, scored[id].text);
      scored[id].score = std::round(portable_log(probabilities_[id]) * 1e6) / 1e6;
    }
    std::sort(scored.begin(), scored.end(), [](const auto& a, const auto& b) {
      return std::tie(b.score, a.text) < std::tie(a.score, b.text);
    });
    return scored;
  }

 private:
  static constexpr double kLeastCount = 0.01;        // so that a piece out of use can come back
  static constexpr double kLeastProbability = 1e-9;  // so that kLongestRun of them cannot underflow
  static constexpr double kCountUnit = 0x1p-20;      // whole numbers add up the same in any order
  static constexpr std::size_t kGrain = 256;

  using Units = std::vector<std::atomic<std::int64_t>>;
  using ByPlace = std::array<double, kLongestRun + 1>;

  struct Edge {  // a piece at some place in a text
    int id;
    std::ptrdiff_t begin, end;
  };

  void normalize() {
    total_ = 0;
    for (const Counted& piece : pieces_) total_ += piece.count;
    probabilities_.clear();
    for (const Counted& piece : pieces_) {
      probabilities_.push_back(std::max(piece.count / total_, kLeastProbability));
    }
  }

  // In order of their beginnings.
  void find_edges(Span text, std::vector<Edge>& edges) const {
    edges.clear();
    for (const Char* at = text.begin(); at != text.end(); ++at) {
      trie_.for_each_prefix({at, text.end()}, Trie::kRoot, [&](Trie::Match piece) {
        edges.push_back({piece.id, at - text.begin(), piece.end - text.begin()});
      });
    }
  }

  // The forward-backward algorithm.
  void expect(const Counted& run, std::vector<Edge>& edges, Units& units) const {
    find_edges(run.text, edges);
    ByPlace before{1};  // the probability of the text before each place
    for (const auto [id, begin, end] : edges)
      before[end] += times(before[begin], probabilities_[id]);
    ByPlace after{};
    after[run.text.size()] = 1;
    for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge) {
      const double onward = times(probabilities_[edge->id], after[edge->end]);
      after[edge->begin] += onward;
      const double share = before[edge->begin] * onward / before[run.text.size()];
      const std::int64_t gain = std::llround(share * run.count / kCountUnit);
      if (gain > 0) units[edge->id].fetch_add(gain, std::memory_order_relaxed);
    }
  }

  // The likeliest way to spell `piece` with other pieces.
  std::vector<int> stand_ins(Span piece, std::vector<Edge>& edges) const {
    find_edges(piece, edges);
    ByPlace best{1};
    std::array<Edge, kLongestPiece + 1> last{};
    for (const Edge edge : edges) {
      const double probability = best[edge.begin] * probabilities_[edge.id];
      if (edge.end - edge.begin == piece.size() || probability <= best[edge.end]) continue;
      best[edge.end] = probability;
      last[edge.end] = edge;
    }
    std::vector<int> ids;
    for (auto end = piece.size(); end > 0; end = last[end].begin) ids.push_back(last[end].id);
    return ids;
  }

  // How far the log-likelihood would fall if the piece's uses went to its stand-ins.
  double loss(const Counted& piece, std::vector<Edge>& edges) const {
    if (piece.text.size() == 1) return HUGE_VAL;
    const std::vector<int> ids = stand_ins(piece.text, edges);
    const double total = total_ + times(piece.count, static_cast<double>(ids.size() - 1));
    double instead = 1;
    for (const int id : ids) instead *= (pieces_[id].count + piece.count) / total;
    return piece.count * portable_log(piece.count / total_ / instead);
  }

  std::vector<Counted> pieces_;
  Team& team_;
  Trie trie_;
  std::vector<double> probabilities_;
  double total_ = 0;
};

}  // namespace gyre::text
