#include "ops/linear.h"

#include "kernels/linear_tasks.h"

namespace gyre {

Tensor linear(Context& context, const Tensor& x, const Parameter& weight, const Parameter& bias,
              Activation activation, const Tensor& residual) {
  Tensor y = context.tensor(weight.outputs, x->n_cols);
  kernels::run_linear(
      context.team, context.kernels,
      {x->n_cols, weight.inputs, weight.outputs, x->memptr(), weight.values, bias.values,
       residual ? residual->memptr() : nullptr, y->memptr(), x->n_rows, y->n_rows, activation});
  return y;
}

}  // namespace gyre
