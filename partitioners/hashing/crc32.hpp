// Computes CRC-32, which librdkafka's default partitioner uses.
#pragma once

#include <cstdint>

#include "hashing/bytes.hpp"
#include "hashing/vectors.hpp"

namespace keyway {

// This is the portable version, which uses slicing-by-16.
[[nodiscard]] std::uint32_t plain_crc32(byte_span key, std::uint32_t running) noexcept;

// Equals zlib's crc32(running, key). A plugin must not load libz into its host, so it has its own.
[[nodiscard]] inline std::uint32_t crc32(byte_span key, std::uint32_t running = 0) noexcept {
  return key.size() >= 16 && uses_vectors ? vectors::crc32(key, running)
                                          : plain_crc32(key, running);
}

}  // namespace keyway
