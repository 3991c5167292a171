#include "r_output.h"

#include <numeric>

namespace gyre {

OutputArray::OutputArray(const std::vector<size_t>& dim, bool padded, std::string_view what)
    : array_(new_array(dim, what)), cells_(array_.size() / std::max<size_t>(dim.back(), 1)) {
  if (padded) std::fill(array_.begin(), array_.end(), 0.0);
}

void OutputArray::write(Team& team, const arma::fmat& x, const size_t* cells, size_t offset) {
  if (x.is_empty()) return;
  // A cache line of features at a time: the two layouts run in opposite directions.
  constexpr size_t kFeatures = 16, kTokens = 64, kValuesPerTask = 16384;
  double* const values = array_.begin() + offset * cells_;
  const size_t grain = round_up(ceil_div(kValuesPerTask, x.n_cols), kFeatures);
  team.run_ranges(x.n_rows, grain, [&](size_t begin, size_t end) {
    bool finite = true;
    for (size_t first = 0; first < x.n_cols; first += kTokens) {
      const size_t last = std::min<size_t>(x.n_cols, first + kTokens);
      for (size_t feature = begin; feature < end; ++feature) {
        double* const slice = values + feature * cells_;
        for (size_t i = first; i < last; ++i) {
          finite &= std::isfinite(slice[cells[i]] = x.at(feature, i));
        }
      }
    }
    if (!finite) fail_on_overflow();
  });
}

std::vector<size_t> consecutive(size_t first, size_t count) {
  std::vector<size_t> cells(count);
  std::iota(cells.begin(), cells.end(), first);
  return cells;
}

}  // namespace gyre
