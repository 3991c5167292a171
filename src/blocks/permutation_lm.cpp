#include "blocks/permutation_lm.h"

#include <algorithm>
#include <cmath>

#include "blocks/factorisation_order.h"
#include "blocks/lcg.h"
#include "blocks/pieces.h"
#include "blocks/product.h"

namespace gyre {
namespace {

// Logits exist one tile at a time. A tile and its weights stay in a core's cache, and a height
// that is no power of two keeps its columns in different cache sets.
constexpr arma::uword kTileWords = 480;
constexpr arma::uword kTileTokens = 48;

void draw_by_columns(arma::mat& x, Lcg& uniform, Team& team) {
  for (std::size_t begin = 0; begin < x.n_elem; begin += kPieceLength) {
    std::generate_n(x.begin() + begin, std::min<std::size_t>(kPieceLength, x.n_elem - begin),
                    [&] { return 2 * uniform() - 1; });
    team.poll();
  }
}

void draw_by_rows(arma::mat& x, Lcg& uniform, Team& team) {
  const std::size_t size = lines_per_piece(x.n_cols);
  for (std::size_t i = 0; i < ceil_div(x.n_rows, size); ++i) {
    const arma::span rows = piece(i, size, x.n_rows);
    arma::mat drawn(x.n_cols, length_of(rows), arma::fill::none);
    draw_by_columns(drawn, uniform, team);
    x.rows(rows) = drawn.t();
  }
}

// d x T. The query stream sees what is earlier in the order, so one running sum serves all.
arma::mat mean_contexts(const arma::uvec& ids, const arma::uvec& order, const arma::mat& embeddings,
                        Team& team) {
  arma::mat contexts(embeddings.n_cols, ids.n_elem, arma::fill::zeros);
  arma::vec sum(embeddings.n_cols, arma::fill::zeros);
  for (arma::uword rank = 1; rank < order.n_elem; ++rank) {
    sum += embeddings.row(ids[order[rank - 1]]).t();
    contexts.col(order[rank]) = sum / static_cast<double>(rank);
    team.poll();
  }
  return contexts;
}

double log_add(double a, double b) {
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

// log softmax(weights * contexts) at each column's id. weights: V x d, contexts: d x T.
// An id's logit is read from its tile: computed apart, it could round above the normaliser.
arma::rowvec log_softmax_at(const arma::uvec& ids, const arma::mat& weights,
                            const arma::mat& contexts, Team& team) {
  arma::rowvec own_logits(ids.n_elem);
  arma::rowvec normalisers(ids.n_elem, arma::fill::value(-arma::datum::inf));
  for (std::size_t i = 0; i < ceil_div(weights.n_rows, kTileWords); ++i) {
    const arma::span words = piece(i, kTileWords, weights.n_rows);
    const arma::mat panel = weights.rows(words);
    for_each_piece(team, ids.n_elem, kTileTokens, [&](const arma::span& tokens) {
      const arma::mat logits = product(panel, contexts.cols(tokens));
      const arma::rowvec totals = column_log_sum_exp(logits);
      for (arma::uword t = tokens.a, column = 0; t <= tokens.b; ++t, ++column) {
        normalisers[t] = log_add(normalisers[t], totals[column]);
        if (ids[t] / kTileWords == i) own_logits[t] = logits(ids[t] - words.a, column);
      }
    });
  }
  return own_logits - normalisers;
}

}  // namespace

PermutationScores score_permutation_lm(const arma::uvec& ids, double logit_scale, double seed,
                                       arma::mat& embeddings, Team& team) {
  Lcg uniform(seed);
  const arma::uvec order = shuffled_order(ids.n_elem, uniform);
  draw_by_rows(embeddings, uniform, team);
  arma::mat weights(arma::size(embeddings), arma::fill::none);  // the d x V matrix, transposed
  draw_by_columns(weights, uniform, team);
  arma::mat contexts = mean_contexts(ids, order, embeddings, team);
  contexts *= logit_scale;
  return {order, log_softmax_at(ids, weights, contexts, team)};
}

// Embeddings, weights and one panel of them; contexts and the tiles' copies of them.
double permutation_lm_bytes(double length, double vocab_size, double width) {
  const double panel = std::min<double>(vocab_size, kTileWords);
  return sizeof(double) * width * (2 * vocab_size + panel + 2 * length);
}

}  // namespace gyre
