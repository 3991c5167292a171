#include "io/sha.h"
#include "r_support.h"

// [[Rcpp::export(rng = false)]]
std::string cpp_file_digest(const std::string& path, const Rcpp::RawVector& prefix,
                            const std::string& algorithm) {
  gyre::Team team = gyre::interruptible_team(1);
  const auto digest = algorithm == "sha1"     ? gyre::sha1_of_file
                      : algorithm == "sha256" ? gyre::sha256_of_file
                                              : gyre::portable_sha256_of_file;
  return digest(path, std::string(prefix.begin(), prefix.end()), team);
}
