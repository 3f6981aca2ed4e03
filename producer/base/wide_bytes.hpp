// Compares 32 bytes at once, for the fast paths of the readers. Unlike byte_masks, it reads without
// checking for the text's end. Use it only if `uses_vectors` is true.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "hashing/vectors.hpp"

namespace keyway::wide {

inline constexpr std::size_t size = 32;

// A comparison of these gives -1 in each byte for which it is true.
using bytes = std::int8_t __attribute__((vector_size(size)));

KEYWAY_TUNED [[nodiscard]] inline bytes at(const char* text) noexcept {
  bytes loaded;
  std::memcpy(&loaded, text, size);
  return loaded;
}

KEYWAY_TUNED [[nodiscard]] inline bytes all(char letter) noexcept {
  return bytes{} + static_cast<std::int8_t>(letter);
}

// Returns a bit for each byte that is negative, lowest first.
KEYWAY_TUNED [[nodiscard]] inline std::uint32_t mask(bytes tested) noexcept {
#ifdef __x86_64__
  return static_cast<std::uint32_t>(_mm256_movemask_epi8(__m256i(tested)));
#else
  std::uint32_t found = 0;
  for (std::size_t bit = 0; bit < size; ++bit) found |= (tested[bit] < 0 ? 1U : 0U) << bit;
  return found;
#endif
}

KEYWAY_TUNED [[nodiscard]] inline std::uint64_t mask(bytes first, bytes second) noexcept {
  return mask(first) | (std::uint64_t{mask(second)} << size);
}

// Returns 64 if no bit is set. Unlike std::countr_zero() in GCC 12, it never becomes a branch.
KEYWAY_TUNED [[nodiscard]] inline std::size_t first_bit(std::uint64_t bits) noexcept {
#ifdef __x86_64__
  return _tzcnt_u64(bits);
#else
  return static_cast<std::size_t>(std::countr_zero(bits));
#endif
}

// Returns `bits` without its lowest `count` set bits. `count` is below 64.
KEYWAY_TUNED [[nodiscard]] inline std::uint64_t without_first(std::uint64_t bits,
                                                              std::size_t count) noexcept {
#ifdef __x86_64__
  return _pdep_u64(UINT64_MAX << count, bits);
#else
  for (; count > 0; --count) bits &= bits - 1;
  return bits;
#endif
}

}  // namespace keyway::wide
