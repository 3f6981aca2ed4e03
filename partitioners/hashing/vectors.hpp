// Declares vectorised hashes for x86-64 processors since about 2013.
// Each returns the same result as its portable version. Call them only if `uses_vectors` is true.
#pragma once

#include <keyway/plugin.h>

#include <cstdint>
#include <span>

#include "hashing/bytes.hpp"

#ifdef __x86_64__
#define KEYWAY_TUNED [[gnu::target("avx2,bmi,bmi2,lzcnt,pclmul,popcnt")]]
#else
#define KEYWAY_TUNED
#endif

namespace keyway {

#ifdef __x86_64__
// This is false if the processor lacks a feature of KEYWAY_TUNED, or if KEYWAY_VECTORS=off was set
// when the library was loaded.
[[gnu::visibility("hidden")]] extern const bool uses_vectors;
// This is true if the processor also has VPCLMULQDQ, as processors have since about 2020.
[[gnu::visibility("hidden")]] extern const bool has_wide_multiply;
#else
inline constexpr bool uses_vectors = false;
#endif

namespace vectors {

// The key must have at least 16 bytes.
[[nodiscard]] std::uint32_t crc32(byte_span key, std::uint32_t running) noexcept;

[[nodiscard]] std::uint64_t xxh3(const std::uint8_t* key, std::size_t size,
                                 std::uint64_t seed) noexcept;

// Both process only whole groups of eight, and return the number of items that they processed.
std::size_t masked_murmur2(std::span<const keyway_key> keys, std::uint32_t* words) noexcept;
std::size_t remainders(std::span<const std::uint32_t> words, std::uint32_t count,
                       std::int32_t* partitions) noexcept;

}  // namespace vectors
}  // namespace keyway
