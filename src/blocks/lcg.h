// The linear congruential generator that defines morie_geron_xlnet()'s draws.
#pragma once

#include <cmath>
#include <cstdint>

namespace gyre {

class Lcg {
 public:
  // `seed` is any whole number. fmod() is exact, and a negative remainder wraps round.
  explicit Lcg(double seed)
      : state_(static_cast<std::uint32_t>(static_cast<std::int64_t>(std::fmod(seed, kModulus)))) {}

  // A draw from (0, 1).
  double operator()() {
    state_ = 1664525U * state_ + 1013904223U;
    return (state_ + 0.5) / kModulus;
  }

 private:
  static constexpr double kModulus = 4294967296.0;
  std::uint32_t state_;
};

}  // namespace gyre
