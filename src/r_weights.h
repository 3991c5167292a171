#pragma once

#include <vector>

#include "base/arma.h"
#include "tensor/parameter.h"

namespace gyre {

struct NewWeights {
  Rcpp::List weights;          // named, and sharing one block of memory
  std::vector<float*> stored;  // each one's floats, to be set before R sees it
};

NewWeights allocate_weights(const std::vector<ParameterSpec>& specs);

}  // namespace gyre
