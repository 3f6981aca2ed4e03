// Turns a signed 32-bit hash into an unsigned word, in each of the ways that clients do.
#pragma once

#include <cstdint>

namespace keyway {

[[nodiscard]] constexpr std::uint32_t sign_masked(std::uint32_t hash) noexcept {
  return hash & 0x7fffffffU;
}

// The lowest int32 becomes 2^31.
[[nodiscard]] constexpr std::uint32_t magnitude(std::uint32_t hash) noexcept {
  return (hash >> 31U) != 0 ? 0U - hash : hash;
}

// The lowest int32 becomes 0, as in Spring Cloud Stream.
[[nodiscard]] constexpr std::uint32_t masked_magnitude(std::uint32_t hash) noexcept {
  return sign_masked(magnitude(hash));
}

}  // namespace keyway
