#include "io/row_reader.h"

#include <algorithm>
#include <utility>

namespace gyre {
namespace {

using std::size_t;
using Axes = std::vector<StoredAxis>;

constexpr size_t kSlabValues = size_t{1} << 20U;

size_t row_width(const Axes& axes) {
  size_t width = 1;
  for (size_t i = 1; i < axes.size(); ++i) width *= axes[i].extent;
  return width;
}

bool is_row_major(const Axes& axes) {
  size_t stride = 1;
  for (auto axis = axes.rbegin(); axis != axes.rend(); stride *= axis++->extent) {
    if (axis->extent > 1 && axis->stride != stride) return false;
  }
  return true;
}

// The offset of every place along `axes`, with the last axis moving fastest.
std::vector<size_t> offsets_along(const Axes& axes) {
  std::vector<size_t> offsets{0};
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    const size_t inner = offsets.size();
    offsets.resize(inner * axis->extent);
    for (size_t i = inner; i < offsets.size(); ++i) offsets[i] = offsets[i - inner] + axis->stride;
  }
  return offsets;
}

// The reads that fetch a block of values: runs of one length, to be laid end to end.
struct Runs {
  size_t length = 1;
  std::vector<size_t> starts;
};

// A run takes in the axes with the shortest strides, for as long as half of it is wanted. Changes
// the other axes' strides to those that hold once the runs are end to end.
Runs plan_runs(Axes& axes) {
  std::multimap<size_t, StoredAxis*> by_stride;
  for (StoredAxis& axis : axes) by_stride.emplace(axis.stride, &axis);
  size_t length = 1, wanted = 1, count = 1;
  Axes between_runs;
  for (const auto& [stride, axis] : by_stride) {
    const size_t longer = length + (axis->extent - 1) * stride;
    if (between_runs.empty() && longer <= 2 * wanted * axis->extent) {
      length = longer;
      wanted *= axis->extent;
    } else {
      between_runs.insert(between_runs.begin(), *axis);
      axis->stride = length * count;
      count *= axis->extent;
    }
  }
  return {length, offsets_along(between_runs)};
}

}  // namespace

RowReader::RowReader(std::vector<StoredTensor> tensors) : tensors_(std::move(tensors)) {
  for (StoredTensor& tensor : tensors_) {
    if (tensor.axes.size() < 2) tensor.axes.insert(tensor.axes.begin(), {1, 0});
  }
}

void RowReader::read(size_t which, size_t first, size_t last, float* rows) {
  const StoredTensor& tensor = tensors_[which];
  const size_t width = row_width(tensor.axes), count = (last - first) * width;
  if (is_row_major(tensor.axes)) return TensorFile(tensor).read(first * width, count, rows);
  Slab& slab = own_slab();
  if (slab.tensor != &tensor || first < slab.first || last > slab.last) {
    const size_t height = (last - first) * std::max<size_t>(1, kSlabValues / count);
    slab.load(tensor, first, std::min(first + height, tensor.axes[0].extent));
  }
  slab.copy(first, last, rows);
}

RowReader::Slab& RowReader::own_slab() {
  const std::lock_guard<std::mutex> lock(mutex_);
  return slabs_[std::this_thread::get_id()];
}

void RowReader::Slab::load(const StoredTensor& from, size_t first_row, size_t last_row) {
  Axes axes = from.axes;
  axes[0].extent = last_row - first_row;
  const Runs runs = plan_runs(axes);
  values.resize(std::max(values.size(), runs.length * runs.starts.size()));
  TensorFile file(from);
  for (size_t i = 0; i < runs.starts.size(); ++i) {
    file.read(first_row * from.axes[0].stride + runs.starts[i], runs.length,
              &values[i * runs.length]);
  }
  tensor = &from;
  first = first_row;
  last = last_row;
  row_stride = axes[0].stride;
  columns = offsets_along({axes.begin() + 1, axes.end()});
}

// A few columns at a time, so that their cache lines last from one row to the next.
void RowReader::Slab::copy(size_t first_row, size_t last_row, float* rows) const {
  constexpr size_t kColumns = 8;
  const size_t width = columns.size();
  for (size_t left = 0; left < width; left += kColumns) {
    const size_t right = std::min(width, left + kColumns);
    for (size_t row = first_row; row < last_row; ++row) {
      const float* from = &values[(row - first) * row_stride];
      float* to = rows + (row - first_row) * width;
      for (size_t column = left; column < right; ++column) to[column] = from[columns[column]];
    }
  }
}

}  // namespace gyre
