#include "ops/norm.h"

namespace gyre {
namespace {

Tensor layer_norm_backward(Context& context, const Tensor& x, const Parameter& gain,
                           const Parameter& bias, float epsilon, const Tensor& d_y) {
  constexpr size_t kTokens = 64;  // for each partial sum, whatever the threads
  const size_t width = x->n_rows;
  Tensor d_x = context.tensor(width, x->n_cols);
  const Tensor sums = context.zeros(2 * width, ceil_div(x->n_cols, kTokens));
  context.team.run_ranges(x->n_cols, kTokens, [&](size_t first, size_t last) {
    float* sum = sums->colptr(first / kTokens);
    for (size_t i = first; i < last; ++i) {
      context.kernels.layer_norm_backward(x->colptr(i), width, gain.values, epsilon, d_y->colptr(i),
                                          d_x->colptr(i), sum, sum + width);
    }
  });
  for (size_t i = 0; i < sums->n_cols; ++i) {
    if (gain.gradient) context.kernels.add_scaled(sums->colptr(i), 1, width, gain.gradient);
    if (bias.gradient) context.kernels.add_scaled(sums->colptr(i) + width, 1, width, bias.gradient);
  }
  return d_x;
}

}  // namespace

Tensor layer_norm(Context& context, Tensor&& x, const Parameter& gain, const Parameter& bias,
                  float epsilon) {
  Tensor y = context.tape ? context.tensor(x->n_rows, x->n_cols) : context.overwrite(x);
  context.for_each_token(y, [&](size_t token) {
    context.kernels.layer_norm(x->colptr(token), x->n_rows, gain.values, bias.values, epsilon,
                               y->colptr(token));
  });
  context.record(y, x->needs_gradient || gain.gradient || bias.gradient,
                 [=, &context](const Tensor& d_y) {
                   context.send_back(x, layer_norm_backward(context, x, gain, bias, epsilon, d_y));
                 });
  return y;
}

}  // namespace gyre
