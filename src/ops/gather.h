#pragma once

#include <vector>

#include "tensor/context.h"

namespace gyre {

// The given columns of `x`. If there is a `more`, its columns are numbered after those of `x`.
Tensor gather(Context& context, const Tensor& x, const std::vector<size_t>& columns,
              const Tensor& more = nullptr);

}  // namespace gyre
