#include "ops/embedding.h"

namespace gyre {

Tensor embed(Context& context, const std::vector<Lookup>& lookups) {
  const size_t width = lookups.front().table.inputs;
  Tensor y = context.tensor(width, lookups.front().rows.size());
  context.for_each_token(y, [&](size_t token) {
    float* sum = y->colptr(token);
    std::fill_n(sum, width, 0.0F);
    for (const auto& [table, rows] : lookups) {
      const float* row = table.values + kernels::packed_index<float>(width, 0, rows[token]);
      for (size_t i = 0; i < width; ++i) sum[i] += row[i * Layout::kWidth];
    }
  });
  return y;
}

}  // namespace gyre
