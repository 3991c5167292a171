// Where packed tokens go in forward()'s padded arrays.
#pragma once

#include <vector>

#include "r_output.h"

namespace gyre {

// Sequences as the rows of a grid, each token in a column of its own.
class Grid {
 public:
  // `layout` has each sequence's `lengths`, each token's `columns`, and the grid's `length`.
  explicit Grid(const Rcpp::List& layout) : length(Rcpp::as<size_t>(layout["length"])) {
    const std::vector<size_t> lengths = layout["lengths"], columns = layout["columns"];
    rows = lengths.size();
    for (size_t row = 0; row < rows; ++row) {
      for (size_t i = 0; i < lengths[row]; ++i)
        cells_.push_back(row + rows * columns[cells_.size()]);
      starts_.push_back(cells_.size());
    }
  }

  OutputArray array(size_t features) const {
    return {{rows, length, features}, cells_.size() < rows * length, "The result"};
  }

  const size_t* cells(size_t row) const { return cells_.data() + starts_[row]; }

  std::vector<size_t> columns(size_t row) const {
    std::vector<size_t> columns(cells(row), cells(row + 1));
    for (size_t& column : columns) column /= rows;
    return columns;
  }

  size_t rows, length;

 private:
  std::vector<size_t> cells_, starts_{0};
};

// From the trace's order to batch x head x query x key, for rows [first, last).
inline void write_attentions(Team& team, const float* weights, const Grid& queries,
                             const Grid& keys, size_t first, size_t last, size_t heads,
                             double* array) {
  const size_t query_step = queries.rows * heads, key_step = query_step * queries.length;
  for (size_t row = first; row < last; ++row) {
    const std::vector<size_t> down = queries.columns(row), across = keys.columns(row);
    team.run_ranges(across.size(), 16, [&](size_t first_key, size_t last_key) {
      for (size_t query = 0; query < down.size(); ++query) {
        for (size_t head = 0; head < heads; ++head) {
          const float* from = weights + (head * down.size() + query) * across.size();
          double* to = array + row + queries.rows * head + query_step * down[query];
          for (size_t key = first_key; key < last_key; ++key)
            to[key_step * across[key]] = from[key];
        }
      }
    });
    weights += heads * down.size() * across.size();
  }
}

}  // namespace gyre
