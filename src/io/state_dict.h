// What the pickle of a PyTorch state dict says: each tensor is a view of a flat storage.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/binary_file.h"

namespace gyre {

struct TorchStorage {
  std::string key;
  std::string dtype;           // as safetensors names it
  std::uint64_t width, count;  // the bytes in a value, and the number of values
};

struct TorchTensor {
  std::string name;
  TorchStorage storage;
  std::uint64_t first;  // in values from the storage's start, as the strides are
  std::vector<std::uint64_t> shape, strides;
};

// Reads the pickle at the file's position. Every tensor lies within its storage's `count` values.
std::vector<TorchTensor> read_state_dict(BinaryFile& file);

}  // namespace gyre
