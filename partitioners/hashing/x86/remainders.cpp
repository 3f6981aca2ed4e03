#include <immintrin.h>

#include "hashing/vectors.hpp"

// NOLINTBEGIN(portability-simd-intrinsics)
namespace keyway::vectors {
namespace {

// Barrett's reduction, whose quotient is right or one too low.
KEYWAY_TUNED std::size_t remainders_by_eights(std::span<const std::uint32_t> words,
                                              std::uint32_t count,
                                              std::int32_t* partitions) noexcept {
  const __m256i inverse = _mm256_set1_epi64x(UINT32_MAX / count);
  const __m256i counts = _mm256_set1_epi32(static_cast<int>(count));
  std::size_t done = 0;
  for (; done + 8 <= words.size(); done += 8) {
    const __m256i given = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&words[done]));
    const __m256i even = _mm256_srli_epi64(_mm256_mul_epu32(given, inverse), 32);
    const __m256i odd = _mm256_mul_epu32(_mm256_srli_epi64(given, 32), inverse);
    const __m256i left =
        _mm256_sub_epi32(given, _mm256_mullo_epi32(_mm256_blend_epi32(even, odd, 0xaa), counts));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(partitions + done),
                        _mm256_min_epu32(left, _mm256_sub_epi32(left, counts)));
  }
  return done;
}

}  // namespace

std::size_t remainders(std::span<const std::uint32_t> words, std::uint32_t count,
                       std::int32_t* partitions) noexcept {
  return remainders_by_eights(words, count, partitions);
}

}  // namespace keyway::vectors
// NOLINTEND(portability-simd-intrinsics)
