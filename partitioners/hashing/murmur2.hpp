#pragma once

#include <cstddef>
#include <cstdint>

#include "hashing/bytes.hpp"

namespace keyway {

inline constexpr std::uint32_t kafka_murmur2_seed = 0x9747b28cU;
inline constexpr std::uint32_t murmur2_multiplier = 0x5bd1e995U;

// MurmurHash2 as Kafka's Java client computes it, before the sign bit is masked.
[[nodiscard]] inline std::uint32_t murmur2(byte_span key,
                                           std::uint32_t seed = kafka_murmur2_seed) noexcept {
  const std::size_t tail_size = key.size() % 4;
  const std::uint8_t* next = key.data();
  const std::uint8_t* const tail = next + (key.size() - tail_size);
  std::uint32_t hash = seed ^ static_cast<std::uint32_t>(key.size());
  for (; next != tail; next += 4) {
    std::uint32_t block = load_little32(next) * murmur2_multiplier;
    block ^= block >> 24U;
    hash = (hash * murmur2_multiplier) ^ (block * murmur2_multiplier);
  }
  if (tail_size != 0) {
    // Three overlapping reads and a mask cover tails of 1 to 3 bytes without a branch on the size.
    const std::uint32_t bytes = tail[0] | (std::uint32_t{tail[tail_size / 2]} << 8U) |
                                (std::uint32_t{tail[tail_size - 1]} << 16U);
    hash = (hash ^ (bytes & ((1U << (8 * tail_size)) - 1))) * murmur2_multiplier;
  }
  hash = (hash ^ (hash >> 13U)) * murmur2_multiplier;
  return hash ^ (hash >> 15U);
}

}  // namespace keyway
