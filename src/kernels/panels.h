// The packed layout of a product's right-hand side.
//
// A matrix of `depth` inputs by `width` outputs is cut into panels of one cache line of outputs.
// A panel holds its line for input 0, then for input 1, and so on, so that a product reads it in
// one forward sweep. The last panel is padded with zeros. Every instruction set uses this layout.
#pragma once

#include <cstddef>

namespace gyre::kernels {

using std::size_t;

constexpr size_t kLineBytes = 64;

template <class T>
constexpr size_t kPanelWidth = kLineBytes / sizeof(T);

template <class T>
constexpr size_t panel_count(size_t width) {
  return (width + kPanelWidth<T> - 1) / kPanelWidth<T>;
}

template <class T>
constexpr size_t packed_size(size_t depth, size_t width) {
  return panel_count<T>(width) * depth * kPanelWidth<T>;
}

template <class T>
constexpr size_t packed_index(size_t depth, size_t input, size_t output) {
  return (output / kPanelWidth<T> * depth + input) * kPanelWidth<T> + output % kPanelWidth<T>;
}

}  // namespace gyre::kernels
