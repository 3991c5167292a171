#include "ops/norm.h"

namespace gyre {

Tensor layer_norm(Context& context, Tensor&& x, const Parameter& gain, const Parameter& bias,
                  float epsilon) {
  Tensor y = context.overwrite(x);
  context.for_each_token(y, [&](size_t token) {
    context.kernels.layer_norm(x->colptr(token), x->n_rows, gain.values, bias.values, epsilon,
                               y->colptr(token));
  });
  return y;
}

}  // namespace gyre
