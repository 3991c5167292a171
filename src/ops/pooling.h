// From one vector a token to fewer.
#pragma once

#include <vector>

#include "tensor/batch.h"
#include "tensor/context.h"

namespace gyre {

// The given columns of `x`.
Tensor select_tokens(Context& context, const Tensor& x, const std::vector<size_t>& tokens);

enum class Pooling { first, max, mean, mean_sqrt_length, weighted_mean, last };

// One vector for each sequence, from its tokens after the first `skip`. Zero if there are none.
Tensor pool(Context& context, const Tensor& x, const Batch& batch, Pooling mode, size_t skip);

}  // namespace gyre
