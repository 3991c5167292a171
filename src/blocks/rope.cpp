#include "blocks/rope.h"

#include <algorithm>

#include "base/error.h"
#include "blocks/finite.h"
#include "blocks/pieces.h"

namespace gyre {
namespace {

// A page of each column: shorter runs would leave the processor waiting for memory.
constexpr std::size_t kFewestRows = 512;

void store(Twin values, double* column, arma::uword t, arma::uword u) {
  column[t] = values[0];
  column[u] = values[1];
}

// Pair by pair and two rows at a time, because a column's rows are neighbours in memory.
void rotate_rows(const Rope& rope, const arma::mat& x, const double* positions,
                 const arma::span& rows, arma::mat& out) {
  const bool interleaved = rope.layout == RopeLayout::interleaved;
  for (std::size_t pair = 0; pair < rope.angles.pairs(); ++pair) {
    const std::size_t first = interleaved ? 2 * pair : pair;
    const std::size_t second = first + (interleaved ? 1 : rope.angles.pairs());
    for (arma::uword t = rows.a; t <= rows.b; t += 2) {
      const arma::uword u = std::min(t + 1, rows.b);  // an odd last row is its own twin
      const Turn<Twin> turn = rope.angles.turn(pair, Twin{positions[t], positions[u]});
      const Twin a = {x.at(t, first), x.at(u, first)};
      const Twin b = {x.at(t, second), x.at(u, second)};
      store(a * turn.cos - b * turn.sin, out.colptr(first), t, u);
      store(a * turn.sin + b * turn.cos, out.colptr(second), t, u);
    }
  }
}

void require_no_overflow(const arma::mat& out, const arma::span& rows) {
  for (arma::uword column = 0; column < out.n_cols; ++column) {
    if (all_finite(out.colptr(column) + rows.a, length_of(rows))) continue;
    fail<InputError>("The rotation overflows. Use smaller values or positions.");
  }
}

}  // namespace

void rotate(const Rope& rope, const arma::mat& x, const double* positions, arma::mat& out,
            Team& team) {
  const std::size_t size = std::max(kFewestRows, lines_per_piece(x.n_cols));
  const std::size_t width = 2 * rope.angles.pairs();
  for_each_piece(team, x.n_rows, size, [&](const arma::span& rows) {
    rotate_rows(rope, x, positions, rows, out);
    for (std::size_t kept = width; kept < x.n_cols; ++kept) out(rows, kept) = x(rows, kept);
    require_no_overflow(out, rows);
  });
}

void rotate_tile(const Rope& rope, arma::mat& x, const double* positions) {
  rotate_rows(rope, x, positions, arma::span(0, x.n_rows - 1), x);
}

}  // namespace gyre
