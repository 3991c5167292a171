// Whatever its bytes, a file is refused with one of our errors, or all of its tensors can be read
// and have the values that their strides point to.
#include "io/torch_file.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "io/row_reader.h"

namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

// The path of a file in memory that holds these bytes.
std::string as_file(const std::uint8_t* data, std::size_t size) {
  static const int descriptor = memfd_create("input", 0);
  require(ftruncate(descriptor, 0) == 0);
  require(pwrite(descriptor, data, size, 0) == static_cast<ssize_t>(size));
  return "/proc/self/fd/" + std::to_string(descriptor);
}

std::vector<gyre::TorchEntry> index_or_nothing(const std::string& path) {
  try {
    return gyre::index_torch_file(path);
  } catch (const gyre::FileError&) {
    return {};
  } catch (const gyre::UnsupportedError&) {
    return {};
  }
}

std::size_t byte_of(const gyre::TorchEntry& entry, std::size_t flat) {
  const gyre::TorchTensor& tensor = entry.tensor;
  std::size_t place = 0;
  for (std::size_t axis = tensor.shape.size(); axis-- > 0; flat /= tensor.shape[axis]) {
    place += flat % tensor.shape[axis] * tensor.strides[axis];
  }
  return entry.offset + place * tensor.storage.width;
}

// Reads three rows at a time.
std::vector<float> read_floats(const gyre::StoredTensor& tensor, std::size_t count) {
  gyre::RowReader reader({tensor});
  std::vector<float> values(count);
  const std::size_t rows = tensor.axes.size() > 1 ? tensor.axes[0].extent : 1;
  for (std::size_t row = 0; row < rows; row += 3) {
    reader.read(0, row, std::min(rows, row + 3), &values[row * (count / rows)]);
  }
  return values;
}

void check(const gyre::TorchEntry& entry, const std::string& path, const std::uint8_t* data,
           std::size_t size) {
  gyre::StoredTensor stored{path, entry.offset, gyre::StoredType::f32, {}};
  std::size_t count = 1;
  for (const std::size_t extent : entry.tensor.shape) {
    stored.axes.push_back({extent, entry.tensor.strides[stored.axes.size()]});
    count *= extent;
  }
  if (count == 0) return;
  require(byte_of(entry, count - 1) + entry.tensor.storage.width <= size);
  if (entry.tensor.storage.dtype != "F32") return;
  const std::vector<float> values = read_floats(stored, count);
  for (std::size_t flat = 0; flat < count; ++flat) {
    require(std::memcmp(&values[flat], data + byte_of(entry, flat), sizeof(float)) == 0);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string path = as_file(data, size);
  for (const gyre::TorchEntry& entry : index_or_nothing(path)) check(entry, path, data, size);
  return 0;
}
