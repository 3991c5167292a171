// Where each value of a parameter lies in memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <vector>

#include "kernels/panels.h"

namespace gyre {

using std::size_t;
using Shape = std::vector<size_t>;

// Checkpoints count along the rows, and R down the columns. Converts the first count to the second,
// or the second to the first if the shape is reversed.
inline size_t column_major_index(const Shape& shape, size_t flat) {
  size_t index = 0;
  for (auto extent = shape.rbegin(); extent != shape.rend(); flat /= *extent++) {
    index = index * *extent + flat % *extent;
  }
  return index;
}

// A checkpoint holds a tensor row by row. Matrices are held here as the product reads them
// (kernels/panels.h), once and for every instruction set. That includes embedding tables, so that a
// tied output layer needs no copy.
struct Layout {
  enum class Kind {
    plain,
    output_rows,  // a matrix with a row for each output
    input_rows,   // a matrix with a row for each input
  };

  Shape shape;  // as in the checkpoint
  Kind kind = Kind::plain;

  static constexpr size_t kWidth = kernels::kPanelWidth<float>;

  size_t size() const {
    return std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies<>());
  }
  size_t rows() const { return shape.size() > 1 ? shape[0] : 1; }
  size_t columns() const { return size() / rows(); }
  size_t inputs() const { return kind == Kind::output_rows ? columns() : rows(); }
  size_t outputs() const { return kind == Kind::output_rows ? rows() : columns(); }

  // With padding: a whole number of cache lines.
  size_t stored_size() const {
    return kind == Kind::plain ? kernels::packed_size<float>(1, size())
                               : kernels::packed_size<float>(inputs(), outputs());
  }

  size_t stored_index(size_t row, size_t column, size_t rows, size_t columns) const {
    if (kind == Kind::output_rows) return kernels::packed_index<float>(columns, column, row);
    if (kind == Kind::input_rows) return kernels::packed_index<float>(rows, row, column);
    return row * columns + column;
  }

  // `flat` counts row by row.
  size_t stored_index(size_t flat) const {
    const size_t width = columns();
    return stored_index(flat / width, flat % width, rows(), width);
  }

  // Calls visit(flat, stored_index(flat)) over rows [first, last), in squares that stay in cache.
  template <class Visit>
  void visit_rows(size_t first, size_t last, const Visit& visit) const {
    const size_t height = rows(), width = columns();
    const size_t step = kind == Kind::output_rows ? kWidth : 1;
    for (size_t band = first; band < last; band += kWidth) {
      for (size_t left = 0; left < width; left += kWidth) {
        const size_t count = std::min(kWidth, width - left);
        for (size_t row = band; row < std::min(last, band + kWidth); ++row) {
          const size_t flat = row * width + left, stored = stored_index(row, left, height, width);
          for (size_t i = 0; i < count; ++i) visit(flat + i, stored + i * step);
        }
      }
    }
  }

  // Zeroes the cache lines that hold padding. Call it before the values are written.
  void clear_padding(float* stored) const {
    if (kind != Kind::plain && outputs() % kWidth == 0) return;
    const size_t last_panel = (kind == Kind::plain ? 1 : inputs()) * kWidth;
    std::fill_n(stored + stored_size() - last_panel, last_panel, 0.0F);
  }

  bool operator==(const Layout& other) const { return shape == other.shape && kind == other.kind; }
};

}  // namespace gyre
