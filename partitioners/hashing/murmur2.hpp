// Computes MurmurHash2 as Kafka's Java client does, before the sign bit is masked.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "hashing/bytes.hpp"

namespace keyway {

inline constexpr std::uint32_t kafka_murmur2_seed = 0x9747b28cU;
inline constexpr std::uint32_t murmur2_multiplier = 0x5bd1e995U;

// Returns the 1 to 3 bytes after the last whole block.
[[nodiscard]] inline std::uint32_t murmur2_tail(byte_span key) noexcept {
  const std::size_t size = key.size() % 4;
  if (key.size() > 4) return load_little32(&key[key.size() - 4]) >> (32 - (8 * size));
  // Three overlapping reads and a mask need no branch on the size.
  const std::uint32_t bytes =
      key[0] | (std::uint32_t{key[size / 2]} << 8U) | (std::uint32_t{key[size - 1]} << 16U);
  return bytes & ((1U << (8 * size)) - 1);
}

// Two of a block's three multiplications do not depend on the blocks before it, so `Vectors` does
// those for several at once. That pays only where it is compiled for SSE4.1 or later.
template <bool Vectors, std::size_t Blocks>
[[nodiscard]] std::uint32_t absorb_blocks(std::uint32_t hash, const std::uint8_t* bytes) noexcept {
  if constexpr (Vectors && Blocks > 1) {
    using lanes = std::uint32_t __attribute__((vector_size(16)));
    using pairs = std::uint64_t __attribute__((vector_size(16)));
    std::array<std::uint64_t, 2> loaded{};
    std::memcpy(loaded.data(), bytes, 4 * Blocks);
    lanes blocks = lanes(pairs{loaded[0], loaded[1]});
    lanes multiplier = lanes{} + murmur2_multiplier;
#ifdef __x86_64__
    asm("" : "+x"(multiplier));  // This stops GCC from multiplying by shifts and additions.
#endif
    blocks *= multiplier;
    const auto mixed = pairs((blocks ^ (blocks >> 24U)) * multiplier);
    for (std::size_t at = 0; at < Blocks / 2; ++at) {
      hash = (hash * murmur2_multiplier) ^ static_cast<std::uint32_t>(mixed[at]);
      hash = (hash * murmur2_multiplier) ^ static_cast<std::uint32_t>(mixed[at] >> 32U);
    }
  } else {
    for (std::size_t at = 0; at < Blocks; ++at) {
      const std::uint32_t block = load_little32(bytes + (4 * at)) * murmur2_multiplier;
      hash = (hash * murmur2_multiplier) ^ ((block ^ (block >> 24U)) * murmur2_multiplier);
    }
  }
  return hash;
}

template <bool Vectors>
[[nodiscard]] std::uint32_t murmur2_with(byte_span key, std::uint32_t seed) noexcept {
  std::uint32_t hash = seed ^ static_cast<std::uint32_t>(key.size());
  const std::uint8_t* next = key.data();
  for (std::size_t left = key.size(); left >= 16; left -= 16, next += 16)
    hash = absorb_blocks<Vectors, 4>(hash, next);
  if ((key.size() & 8U) != 0) {
    hash = absorb_blocks<Vectors, 2>(hash, next);
    next += 8;
  }
  if ((key.size() & 4U) != 0) hash = absorb_blocks<Vectors, 1>(hash, next);
  if (key.size() % 4 != 0) hash = (hash ^ murmur2_tail(key)) * murmur2_multiplier;
  hash = (hash ^ (hash >> 13U)) * murmur2_multiplier;
  return hash ^ (hash >> 15U);
}

[[nodiscard]] inline std::uint32_t murmur2(byte_span key,
                                           std::uint32_t seed = kafka_murmur2_seed) noexcept {
  return murmur2_with<false>(key, seed);
}

}  // namespace keyway
