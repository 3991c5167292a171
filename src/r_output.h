// From packed float tensors to R's padded double arrays.
#pragma once

#include <vector>

#include "r_support.h"

namespace gyre {

// An array of batch x length x features, or a matrix of batch x features, filled part by part.
class OutputArray {
 public:
  // `dim` ends with the features. `padded` says whether some cells will never be written.
  OutputArray(const std::vector<size_t>& dim, bool padded, std::string_view what);

  // Column i of `x` goes to cell cells[i] of the leading dimensions, from feature `offset` on.
  // Throws ModelError if a value is not finite.
  void write(Team& team, const arma::fmat& x, const size_t* cells, size_t offset = 0);

  const Rcpp::NumericVector& array() const { return array_; }

 private:
  Rcpp::NumericVector array_;
  size_t cells_;
};

// first, first + 1, ...: the cells of a matrix with a row for each sequence.
std::vector<size_t> consecutive(size_t first, size_t count);

}  // namespace gyre
