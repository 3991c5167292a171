// The arithmetic that takes most of the building blocks' time. Each function works on one tile,
// from any thread, and its result depends on its arguments alone.
#pragma once

#include "base/arma.h"

namespace gyre {

// a * b.
arma::mat product(const arma::mat& a, const arma::mat& b);

// log(sum(exp(column))) for each column of a finite matrix, without overflow.
arma::rowvec column_log_sum_exp(const arma::mat& x);

// Replaces each element, which is at most 0, by its exponential.
void exponentiate(arma::mat& x);

}  // namespace gyre
