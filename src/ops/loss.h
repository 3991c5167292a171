// Losses. Each returns its sum, and turns the logits into the gradient of `scale` times that sum.
#pragma once

#include <vector>

#include "tensor/context.h"

namespace gyre {

// -weight * log softmax(column)[label], for each column.
double cross_entropy(Context& context, const Tensor& logits, const int* labels,
                     const double* weights, float scale);

// The same with the softmax along each row, within runs of columns: an answer's start and end
// among its tokens, or a choice among its candidates. `labels` has one for each row of each run.
double cross_entropy_across(Context& context, const Tensor& logits, const std::vector<size_t>& runs,
                            const int* labels, float scale);

// One independent yes or no for each logit. A yes counts its row's `weights` times.
double binary_cross_entropy(const Tensor& logits, const arma::mat& truth, const double* weights,
                            float scale);

double squared_error(const Tensor& logits, const arma::mat& truth, float scale);

}  // namespace gyre
