// Reads little-endian words from a key's bytes.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace keyway {

using byte_span = std::span<const std::uint8_t>;

[[nodiscard]] inline std::uint32_t load_little32(const std::uint8_t* bytes) noexcept {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return std::endian::native == std::endian::little ? word : __builtin_bswap32(word);
}

}  // namespace keyway
