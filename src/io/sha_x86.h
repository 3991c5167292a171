// SHA-256's rounds on x86's own instructions, where the processor has them.
#pragma once

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>

#include "io/sha_rounds.h"

namespace gyre::sha {

inline bool has_x86_instructions() {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (ebx & bit_SHA) != 0;
}

inline __m128i load_words(const void* from) {
  return _mm_loadu_si128(static_cast<const __m128i*>(from));
}

// Four rounds a step. The instructions keep the state's words as (a, b, e, f) and (c, d, g, h).
[[gnu::target("sha,ssse3")]] inline void absorb_x86(Sha256::State& state, const char* block) {
  const __m128i big_endian = _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3);
  const __m128i abcd = load_words(&state[0]), efgh = load_words(&state[4]);
  constexpr int kSwapPairs = 0xb1;
  __m128i abef = _mm_shuffle_epi32(_mm_unpacklo_epi64(efgh, abcd), kSwapPairs);
  __m128i cdgh = _mm_shuffle_epi32(_mm_unpackhi_epi64(efgh, abcd), kSwapPairs);
  __m128i w0{}, w1{}, w2{}, w3{};  // the schedule's last 16 words, oldest first
  for (std::size_t t = 0; t < Sha256::kRounds; t += 4) {
    const __m128i next =
        t < 16 ? _mm_shuffle_epi8(load_words(block + 4 * t), big_endian)
               : _mm_sha256msg2_epu32(
                     _mm_add_epi32(_mm_sha256msg1_epu32(w0, w1), _mm_alignr_epi8(w3, w2, 4)), w3);
    w0 = std::exchange(w1, std::exchange(w2, std::exchange(w3, next)));
    const __m128i added = _mm_add_epi32(next, load_words(&Sha256::kAdded[t]));
    cdgh = _mm_sha256rnds2_epu32(cdgh, abef, added);
    abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_srli_si128(added, 8));
  }
  abef = _mm_shuffle_epi32(abef, kSwapPairs);
  cdgh = _mm_shuffle_epi32(cdgh, kSwapPairs);
  auto* halves = reinterpret_cast<__m128i*>(state.data());
  _mm_storeu_si128(halves, _mm_add_epi32(abcd, _mm_unpackhi_epi64(abef, cdgh)));
  _mm_storeu_si128(halves + 1, _mm_add_epi32(efgh, _mm_unpacklo_epi64(abef, cdgh)));
}

}  // namespace gyre::sha
#endif
