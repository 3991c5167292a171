#pragma once

#include <vector>

#include "blocks/rope_angles.h"
#include "tensor/context.h"
#include "tensor/tokens.h"

namespace gyre {

// The turns of a batch's tokens, worked out once for all layers and heads.
class RotaryTable {
 public:
  RotaryTable(Context& context, const RopeConfig& config, const Sequences& input);

  size_t head_width() const { return turns_->n_rows / 2; }
  const float* turns(size_t token) const { return turns_->colptr(column_of_[token]); }

  // The table of some of the tokens, given by their numbers.
  RotaryTable pick(const std::vector<size_t>& tokens) const;

 private:
  Tensor turns_;  // a column as the rotate kernel reads it, shared by tokens that turn alike
  std::vector<size_t> column_of_;
};

// Turns the neighbouring pairs of every head by the token's angles.
Tensor rotate(Context& context, Tensor&& x, const RotaryTable& table);

}  // namespace gyre
