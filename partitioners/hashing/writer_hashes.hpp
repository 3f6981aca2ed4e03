// Computes the hashes that only one or two kinds of writer use.
#pragma once

#include <cstdint>

#include "hashing/bytes.hpp"

namespace keyway {

inline constexpr std::uint32_t lookup2_ratio = 0x9e3779b9U;
inline constexpr std::uint32_t phash2_seed = 13 * lookup2_ratio;
inline constexpr std::uint32_t maxwell_seed = 25342;

// Equals erlang:phash2/1 of a binary, which is Jenkins' lookup2 cut to 27 bits.
[[nodiscard]] std::uint32_t phash2(byte_span key, std::uint32_t seed) noexcept;

// This is the x86_32 variant of MurmurHash3.
[[nodiscard]] std::uint32_t murmur3(byte_span key, std::uint32_t seed) noexcept;

// With a seed of 0, it equals seahash::hash() in Rust.
[[nodiscard]] std::uint64_t seahash(byte_span key, std::uint64_t seed) noexcept;

// Java's Integer, Long and UUID all hash to the exclusive or of their 32-bit words. The first
// function reads those words from big-endian bytes, and the second from a UUID's hex digits.
[[nodiscard]] std::uint32_t folded_bytes(byte_span key, std::uint32_t seed) noexcept;
[[nodiscard]] std::uint32_t folded_digits(byte_span key, std::uint32_t seed) noexcept;

}  // namespace keyway
