// The register-tiled matrix product under every other product.
//
// `Isa` names a vector type, and how many rows and panels of sums its registers hold.
#pragma once

#include "kernels/vectors.h"

namespace gyre::kernels {

// A matrix whose rows are cut into cache lines: packed panels (panels.h), or plain padded rows.
template <class T>
struct Lines {
  T* start;
  size_t row, panel;  // the steps down a panel, and to the next one
};

// c = a b, or c += a b.
template <class T>
struct Product {
  size_t rows, depth, panels;
  const T* a;  // element (row, k) is at row * a_row + k * a_step
  size_t a_row, a_step;
  Lines<const T> b;
  Lines<T> c;
  bool accumulate;
  size_t ahead = 0;  // from a panel of b to one that a later product needs, to fetch meanwhile
};

// One tile's sums stay in registers for the whole depth: each step loads a line of each panel and
// one value of each row, and does Rows x Vectors multiply-adds with them.
template <class V, size_t Rows, size_t Panels>
[[gnu::noinline]] void multiply_tile(const Product<Scalar<V>>& p, size_t row, size_t panel,
                                     size_t fetch_from, size_t fetch_step) {
  using T = Scalar<V>;
  constexpr size_t kWidth = kPanelWidth<T>;
  constexpr size_t kPerPanel = kWidth / kLanes<V>;
  constexpr size_t kVectors = Panels * kPerPanel;
  const T* a = p.a + row * p.a_row;
  const T* b = p.b.start + panel * p.b.panel;
  T* c = p.c.start + panel * p.c.panel + row * p.c.row;
  const size_t a_row = p.a_row, a_step = p.a_step, b_row = p.b.row, b_panel = p.b.panel;
  const size_t c_row = p.c.row, c_panel = p.c.panel;
  // An integer, because the address may lie past the matrix, which a prefetch does not mind.
  auto fetch = reinterpret_cast<std::uintptr_t>(b) + fetch_from;

  V sums[Rows][kVectors];
  GYRE_UNROLL for (size_t r = 0; r < Rows; ++r) {
    GYRE_UNROLL for (size_t j = 0; j < kVectors; ++j) {
      const T* from = c + j / kPerPanel * c_panel + r * c_row + j % kPerPanel * kLanes<V>;
      sums[r][j] = p.accumulate ? load<V>(from) : V{};
    }
  }
  GYRE_PRAGMA(GCC unroll 4)
  for (size_t left = p.depth; left > 0; --left, a += a_step, b += b_row, fetch += fetch_step) {
    V line[kVectors];
    GYRE_UNROLL for (size_t j = 0; j < kVectors; ++j) {
      line[j] = load<V>(b + j / kPerPanel * b_panel + j % kPerPanel * kLanes<V>);
    }
    GYRE_UNROLL for (size_t j = 0; j < Panels; ++j) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      __builtin_prefetch(reinterpret_cast<const void*>(fetch + j * b_panel * sizeof(T)), 0, 2);
    }
    GYRE_UNROLL for (size_t r = 0; r < Rows; ++r) {
      const V value = splat<V>(a[r * a_row]);
      GYRE_UNROLL for (size_t j = 0; j < kVectors; ++j) {
        sums[r][j] = multiply_add(value, line[j], sums[r][j]);
      }
    }
  }
  GYRE_UNROLL for (size_t r = 0; r < Rows; ++r) {
    GYRE_UNROLL for (size_t j = 0; j < kVectors; ++j) {
      store(sums[r][j], c + j / kPerPanel * c_panel + r * c_row + j % kPerPanel * kLanes<V>);
    }
  }
}

// Picks the instance of multiply_tile() for a tile at the edge.
template <class V, size_t Rows, size_t Panels, class... Arguments>
GYRE_INLINE void multiply_tile_of(size_t rows, size_t panels, const Arguments&... arguments) {
  if constexpr (Rows > 1) {
    if (rows < Rows) return multiply_tile_of<V, Rows - 1, Panels>(rows, panels, arguments...);
  }
  if constexpr (Panels > 1) {
    if (panels < Panels) return multiply_tile_of<V, Rows, Panels - 1>(rows, panels, arguments...);
  }
  multiply_tile<V, Rows, Panels>(arguments...);
}

template <class Isa, class V>
void multiply(const Product<Scalar<V>>& p) {
  // Tiles of near-equal height: a last tile of one or two rows would wait on its own sums.
  const size_t tiles = (p.rows + Isa::kTileRows - 1) / Isa::kTileRows;
  const size_t height = p.rows / tiles, taller = p.rows % tiles;
  // Each tile fetches its share of the later panels, so that memory is read at an even pace.
  const size_t fetch_step = p.ahead == 0 ? 0 : (kLineBytes + tiles - 1) / tiles;
  for (size_t tile = 0, row = 0; tile < tiles; ++tile) {
    const size_t rows = height + (tile < taller ? 1 : 0);
    const size_t fetch_from =
        p.ahead == 0 ? 0 : p.ahead * sizeof(Scalar<V>) + tile * p.depth * kLineBytes / tiles;
    for (size_t panel = 0; panel < p.panels; panel += Isa::kTilePanels) {
      multiply_tile_of<V, Isa::kTileRows, Isa::kTilePanels>(rows, p.panels - panel, p, row, panel,
                                                            fetch_from, fetch_step);
    }
    row += rows;
  }
}

}  // namespace gyre::kernels
