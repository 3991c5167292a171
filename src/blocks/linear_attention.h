// Linear attention with RoPE (RoFormer, section 3.3):
//   out_m = sum_n (R_m phi(q_m)) . (R_n phi(k_n)) v_n  /  sum_n phi(q_m) . phi(k_n)
#pragma once

#include <optional>

#include "base/arma.h"
#include "base/team.h"
#include "blocks/feature_map.h"
#include "blocks/rope.h"

namespace gyre {

struct LinearAttention {
  const arma::mat& q;  // queries x features
  const arma::mat& k;  // keys x features
  const arma::mat& v;  // keys x width
  FeatureMap phi;
  std::optional<Rope> rope;
  const double* positions;  // of the rows of both q and k
  bool causal;              // both sums stop at n = m; needs as many queries as keys
};

// `out` is queries x width. Throws InputError if a row's denominator is zero or its sums overflow.
void attend(const LinearAttention& job, arma::mat& out, Team& team);

}  // namespace gyre
