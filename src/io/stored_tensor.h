// A tensor's values in a weight file, whatever the format around them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace gyre {

enum class StoredType { f32, f16, bf16, f64 };

// Little-endian values, row by row.
struct StoredTensor {
  std::string path;
  std::uint64_t offset;  // of the first value, in bytes
  StoredType type;

  // Reads values [first, first + count) as floats. Safe to call from several threads at once.
  void read(std::size_t first, std::size_t count, float* values) const;
};

}  // namespace gyre
