#pragma once

#include "tensor/context.h"

namespace gyre {

// In training, zeroes a share `rate` of the values and scales up the rest. Otherwise gives `x`.
inline Tensor dropout(Context& context, const Tensor& x, float rate) {
  const kernels::Dropout choices = context.dropout(rate);
  if (!choices) return x;
  const auto drop = [&context, choices](const Tensor& from) {
    Tensor to = context.tensor(from->n_rows, from->n_cols);
    context.for_each_token(to, [&](size_t token) {
      context.kernels.drop(from->colptr(token), from->n_rows, choices, token, to->colptr(token));
    });
    return to;
  };
  Tensor y = drop(x);
  context.record(y, x->needs_gradient,
                 [=, &context](const Tensor& d_y) { context.send_back(x, drop(d_y)); });
  return y;
}

}  // namespace gyre
