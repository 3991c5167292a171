#include "ops/gather.h"

namespace gyre {

Tensor gather(Context& context, const Tensor& x, const std::vector<size_t>& columns,
              const Tensor& more) {
  Tensor y = context.tensor(x->n_rows, columns.size());
  context.for_each_token(y, [&](size_t i) {
    y->col(i) = columns[i] < x->n_cols ? x->col(columns[i]) : more->col(columns[i] - x->n_cols);
  });
  return y;
}

}  // namespace gyre
