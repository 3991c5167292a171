#include "blocks/permutation_masks.h"

#include "blocks/pieces.h"

namespace gyre {

void write_mask(AttentionStream stream, const arma::uvec& order, arma::mat& mask, Team& team) {
  const arma::uvec ranks = ranks_of(order);
  for_each_piece(team, mask.n_cols, lines_per_piece(mask.n_rows), [&](const arma::span& columns) {
    for (arma::uword j = columns.a; j <= columns.b; ++j) {
      for (arma::uword t = 0; t < mask.n_rows; ++t) {
        mask.at(t, j) = static_cast<double>(sees(stream, ranks[t], ranks[j]));
      }
    }
  });
}

}  // namespace gyre
