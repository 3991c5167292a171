#include "blocks/product.h"

#include <algorithm>
#include <cstring>

#include "kernels/kernels.h"

// R's own BLAS is many times slower than these kernels, and may not be called from threads.

namespace gyre {
namespace {

using Block = kernels::LinearBlock<double>;
constexpr std::size_t kWidth = kernels::kPanelWidth<double>;

// Rows [first, first + count) of `a`, as panels.
void pack_rows(const arma::mat& a, std::size_t first, std::size_t count, double* panels) {
  for (std::size_t row = first; row < first + count; row += kWidth) {
    const std::size_t left = a.n_rows - row;
    for (std::size_t k = 0; k < a.n_cols; ++k, panels += kWidth) {
      const double* from = a.colptr(k) + row;
      if (left >= kWidth) {
        std::memcpy(panels, from, sizeof(double) * kWidth);
      } else {
        std::fill(std::copy_n(from, left, panels), panels + kWidth, 0.0);
      }
    }
  }
}

}  // namespace

// As a linear layer sees it: a holds the weights, and each column of b is a token.
arma::mat product(const arma::mat& a, const arma::mat& b) {
  const kernels::Kernels& kernels = kernels::chosen();
  arma::mat c(a.n_rows, b.n_cols, arma::fill::none);
  arma::vec panels(Block::kMaxOutputs * a.n_cols, arma::fill::none);
  for (std::size_t row = 0; row < a.n_rows; row += Block::kMaxOutputs) {
    const std::size_t rows = std::min<std::size_t>(Block::kMaxOutputs, a.n_rows - row);
    pack_rows(a, row, rows, panels.memptr());
    const Block band{b.n_cols,
                     a.n_cols,
                     rows,
                     b.memptr(),
                     panels.memptr(),
                     nullptr,
                     nullptr,
                     &c.at(row, 0),
                     b.n_rows,
                     c.n_rows,
                     kernels::Activation::identity};
    for (std::size_t column = 0; column < b.n_cols; column += Block::kMaxTokens) {
      kernels.linear_double(band.block(column, Block::kMaxTokens, 0, rows));
    }
  }
  return c;
}

arma::rowvec column_log_sum_exp(const arma::mat& x) {
  const kernels::Kernels& kernels = kernels::chosen();
  arma::rowvec totals(x.n_cols, arma::fill::none);
  for (arma::uword j = 0; j < x.n_cols; ++j)
    totals[j] = kernels.log_sum_exp_double(x.colptr(j), x.n_rows);
  return totals;
}

void exponentiate(arma::mat& x) { kernels::chosen().exponentiate(x.memptr(), x.n_elem); }

}  // namespace gyre
