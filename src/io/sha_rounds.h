// How SHA-1 and SHA-256 mix one 64-byte block into their state.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace gyre::sha {

using Word = std::uint32_t;
using Schedule = std::array<Word, 16>;  // the last 16 words: word t is at t % 16

constexpr Word rotate_right(Word x, int by) { return x >> by | x << (32 - by); }
constexpr Word rotate_left(Word x, int by) { return rotate_right(x, 32 - by); }
constexpr Word choose(Word x, Word y, Word z) { return z ^ (x & (y ^ z)); }
constexpr Word majority(Word x, Word y, Word z) { return (x & y) | (z & (x | y)); }

struct Sha1 {
  using State = std::array<Word, 5>;
  static constexpr std::size_t kRounds = 80;
  static constexpr State kStart = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
  static constexpr std::array<Word, 4> kAdded = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};

  template <std::size_t t>
  [[gnu::always_inline]] static void round(State& state, Schedule& w) {
    if constexpr (t >= 16) {
      w[t % 16] = rotate_left(w[(t - 3) % 16] ^ w[(t - 8) % 16] ^ w[(t - 14) % 16] ^ w[t % 16], 1);
    }
    const auto [a, b, c, d, e] = state;
    const Word mixed = t < 20 ? choose(b, c, d) : t / 20 == 2 ? majority(b, c, d) : b ^ c ^ d;
    state = {rotate_left(a, 5) + mixed + e + kAdded[t / 20] + w[t % 16], a, rotate_left(b, 30), c,
             d};
  }
};

struct Sha256 {
  using State = std::array<Word, 8>;
  static constexpr std::size_t kRounds = 64;
  // The first 32 bits of the fractions of the primes' square roots, then of their cube roots.
  static constexpr State kStart = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                   0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
  static constexpr std::array<Word, kRounds> kAdded = {
      0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4,
      0xab1c5ed5, 0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe,
      0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f,
      0x4a7484aa, 0x5cb0a9dc, 0x76f988da, 0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7,
      0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc,
      0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b,
      0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070, 0x19a4c116,
      0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
      0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7,
      0xc67178f2};

  template <std::size_t t>
  [[gnu::always_inline]] static void round(State& state, Schedule& w) {
    if constexpr (t >= 16) {
      const Word x = w[(t - 15) % 16];
      const Word y = w[(t - 2) % 16];
      w[t % 16] += (rotate_right(x, 7) ^ rotate_right(x, 18) ^ x >> 3) + w[(t - 7) % 16] +
                   (rotate_right(y, 17) ^ rotate_right(y, 19) ^ y >> 10);
    }
    const auto [a, b, c, d, e, f, g, h] = state;
    const Word sum_a = rotate_right(a, 2) ^ rotate_right(a, 13) ^ rotate_right(a, 22);
    const Word sum_e = rotate_right(e, 6) ^ rotate_right(e, 11) ^ rotate_right(e, 25);
    const Word carried = h + kAdded[t] + w[t % 16] + choose(e, f, g) + sum_e;
    state = {carried + sum_a + majority(a, b, c), a, b, c, d + carried, e, f, g};
  }
};

inline Word big_endian_word(const char* bytes) {
  const auto byte = [bytes](int i) { return Word{static_cast<unsigned char>(bytes[i])}; };
  return byte(0) << 24 | byte(1) << 16 | byte(2) << 8 | byte(3);
}

// The rounds are unrolled, so that the state's words stay in registers and never move.
template <class Sha, std::size_t... t>
void run_rounds(typename Sha::State& state, const char* block, std::index_sequence<t...>) {
  Schedule schedule;
  for (std::size_t i = 0; i < schedule.size(); ++i) schedule[i] = big_endian_word(block + 4 * i);
  auto mixed = state;
  (Sha::template round<t>(mixed, schedule), ...);
  for (std::size_t i = 0; i < state.size(); ++i) state[i] += mixed[i];
}

template <class Sha>
void absorb_block(typename Sha::State& state, const char* block) {
  run_rounds<Sha>(state, block, std::make_index_sequence<Sha::kRounds>());
}

}  // namespace gyre::sha
