#include "blocks/product.h"

namespace gyre {

arma::mat product(const arma::mat& a, const arma::mat& b) { return a * b; }

arma::rowvec column_log_sum_exp(const arma::mat& x) {
  const arma::rowvec peaks = arma::max(x, 0);
  arma::mat shares = x.each_row() - peaks;
  exponentiate(shares);
  return peaks + arma::log(arma::sum(shares, 0));
}

void exponentiate(arma::mat& x) { x = arma::exp(x); }

}  // namespace gyre
