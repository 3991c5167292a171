#pragma once

#include "ops/pattern.h"
#include "tensor/context.h"
#include "tensor/parameter.h"

namespace gyre {

// XLNet's vector for each distance from a key to a query: sines and cosines, then a projection.
class DistanceTable {
 public:
  // Distances beyond `clamp` share its vector, if it is positive.
  DistanceTable(std::initializer_list<const Pattern*> patterns, int clamp);

  Distances project(Context& context, const Parameter& weight, float dropout_rate);

 private:
  Tensor make_waves(Context& context, size_t width) const;

  int nearest_ = 0, farthest_ = 0, clamp_;
  Tensor waves_;  // made when a layer first needs them
};

}  // namespace gyre
