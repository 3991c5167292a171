// The built-in feature maps. Each acts on one element at a time.
#pragma once

#include "base/arma.h"
#include "base/team.h"

namespace gyre {

enum class FeatureMap { elu, relu, identity };  // elu is elu(x) + 1

// The features of one tile, on the calling thread.
arma::mat map_tile(FeatureMap phi, arma::mat x);

// `out` has the size of `x`.
void map_features(FeatureMap phi, const arma::mat& x, arma::mat& out, Team& team);

}  // namespace gyre
