#include "r_support.h"

// [[Rcpp::export(rng = false)]]
int cpp_usable_cores() { return gyre::usable_cores(); }

// [[Rcpp::export(rng = false)]]
void cpp_require_memory(double bytes, const std::string& what) {
  gyre::require_memory(bytes, what);
}
