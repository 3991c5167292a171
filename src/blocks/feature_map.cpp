#include "blocks/feature_map.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "blocks/pieces.h"
#include "blocks/product.h"

namespace gyre {
namespace {

// max(value, 0) by its sign bit. Signs are random, so a branch would be mispredicted half the time.
double positive_part(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  bits &= (bits >> 63) - 1;
  std::memcpy(&value, &bits, sizeof bits);
  return value;
}

}  // namespace

arma::mat map_tile(FeatureMap phi, arma::mat x) {
  if (phi == FeatureMap::identity) return x;
  arma::mat positive(arma::size(x), arma::fill::none);
  std::transform(x.begin(), x.end(), positive.begin(), positive_part);
  if (phi == FeatureMap::relu) return positive;
  // Below zero, elu(x) + 1 is exp(x). Taking 1 away and adding it back would round that to 0.
  x -= positive;
  exponentiate(x);
  x += positive;
  return x;
}

void map_features(FeatureMap phi, const arma::mat& x, arma::mat& out, Team& team) {
  team.run_ranges(x.n_elem, kPieceLength, [&](std::size_t begin, std::size_t end) {
    const arma::mat features = map_tile(phi, arma::mat(x.memptr() + begin, end - begin, 1));
    std::copy(features.begin(), features.end(), out.begin() + begin);
  });
}

}  // namespace gyre
