// Random numbers for worker threads, which may not touch R's generator.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

namespace gyre {

// SplitMix64 (Steele, Lea and Flood, 2014).
class RandomStream {
 public:
  explicit RandomStream(std::uint64_t seed) : state_(seed) {}

  // A stream for one piece of work, whichever thread does it and whenever.
  RandomStream branch(std::uint64_t piece) const {
    return RandomStream(RandomStream(state_ ^ RandomStream(piece).next()).next());
  }

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31U);
  }

  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

  // Marsaglia's polar method: a point in the unit disc gives two normal values.
  void fill_normal(float* values, std::size_t count, float sd) {
    for (std::size_t filled = 0; filled < count;) {
      const std::uint64_t bits = next();
      const float x = static_cast<float>(static_cast<std::int32_t>(bits)) * 0x1p-31F;
      const float y = static_cast<float>(static_cast<std::int32_t>(bits >> 32U)) * 0x1p-31F;
      const float square = x * x + y * y;
      if (square >= 1 || square == 0) continue;
      const float scale = sd * std::sqrt(-2 * std::log(square) / square);
      values[filled++] = x * scale;
      if (filled < count) values[filled++] = y * scale;
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace gyre
