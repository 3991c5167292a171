#include "ops/gather.h"

namespace gyre {

Tensor gather(Context& context, const Tensor& x, const std::vector<size_t>& columns,
              const Tensor& more) {
  Tensor y = context.tensor(x->n_rows, columns.size());
  context.for_each_token(y, [&](size_t i) {
    y->col(i) = columns[i] < x->n_cols ? x->col(columns[i]) : more->col(columns[i] - x->n_cols);
  });
  const bool depends = x->needs_gradient || (more && more->needs_gradient);
  context.record(y, depends, [=, &context](const Tensor& d_y) {
    for (size_t i = 0; i < columns.size(); ++i) {
      const bool is_own = columns[i] < x->n_cols;
      const Tensor& source = is_own ? x : more;
      if (!source->needs_gradient) continue;
      float* sum = context.own_gradient(source)->colptr(columns[i] - (is_own ? 0 : x->n_cols));
      context.kernels.add_scaled(d_y->colptr(i), 1, d_y->n_rows, sum);
    }
  });
  return y;
}

}  // namespace gyre
