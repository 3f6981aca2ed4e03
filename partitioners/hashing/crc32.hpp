// Computes CRC-32, which librdkafka's default partitioner uses.
#pragma once

#include <array>
#include <cstdint>

#include "hashing/bytes.hpp"
#include "hashing/vectors.hpp"

namespace keyway {

// crc32_tables[n][b] is the remainder of byte b followed by n zero bytes.
[[gnu::visibility(
    "hidden")]] extern const std::array<std::array<std::uint32_t, 256>, 16> crc32_tables;

// This is the portable version, which uses slicing-by-16.
[[nodiscard]] std::uint32_t plain_crc32(byte_span key, std::uint32_t running) noexcept;

// Equals zlib's crc32(running, key). A plugin must not load libz into its host, so it has its own.
[[nodiscard]] inline std::uint32_t crc32(byte_span key, std::uint32_t running = 0) noexcept {
  return key.size() >= 16 && uses_vectors ? vectors::crc32(key, running)
                                          : plain_crc32(key, running);
}

// Equals crc32(key). Where a short key's size is a constant, no look-up waits for another.
[[nodiscard]] inline std::uint32_t inline_crc32(byte_span key) noexcept {
  const std::size_t size = key.size();
  if (__builtin_constant_p(size) == 0 || size > crc32_tables.size()) return crc32(key);
  std::uint32_t state = size < 4 ? UINT32_MAX >> (8 * size) : 0;
#pragma GCC unroll 16
  for (std::size_t at = 0; at < size; ++at)
    state ^= crc32_tables[size - 1 - at][key[at] ^ (at < 4 ? 0xffU : 0U)];
  return ~state;
}

}  // namespace keyway
