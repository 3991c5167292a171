// Reads stored tensors row by row, whatever their strides.
#pragma once

#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "io/stored_tensor.h"

namespace gyre {

class RowReader {
 public:
  // No tensor is empty. A row is one step along the first axis, and a vector is a single row.
  explicit RowReader(std::vector<StoredTensor> tensors);

  // Reads rows [first, last) of tensor `which` as floats. Safe to call from several threads at
  // once, and fastest if each thread asks for rows in order.
  void read(std::size_t which, std::size_t first, std::size_t last, float* rows);

 private:
  // A few rows of a transposed matrix are scattered over all of its bytes, in pieces too small to
  // read quickly. So each thread reads ahead, and keeps one slab of rows in the file's order.
  struct Slab {
    const StoredTensor* tensor = nullptr;
    std::size_t first = 0, last = 0;
    std::vector<float> values;
    std::size_t row_stride = 0;
    std::vector<std::size_t> columns;  // where in `values` the first row's are

    void load(const StoredTensor& from, std::size_t first_row, std::size_t last_row);
    void copy(std::size_t first_row, std::size_t last_row, float* rows) const;
  };

  Slab& own_slab();

  std::vector<StoredTensor> tensors_;
  std::map<std::thread::id, Slab> slabs_;
  std::mutex mutex_;
};

}  // namespace gyre
