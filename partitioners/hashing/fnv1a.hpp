// Computes 32-bit FNV-1a, which Sarama's default partitioner uses.
#pragma once

#include <cstdint>

#include "hashing/bytes.hpp"

namespace keyway {

inline constexpr std::uint32_t fnv1a_offset_basis = 0x811c9dc5U;

[[nodiscard]] constexpr std::uint32_t fnv1a(byte_span key,
                                            std::uint32_t hash = fnv1a_offset_basis) noexcept {
  constexpr std::uint32_t prime = 0x01000193U;
  for (const std::uint8_t byte : key) hash = (hash ^ byte) * prime;
  return hash;
}

}  // namespace keyway
