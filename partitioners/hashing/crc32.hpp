#pragma once

#include <cstdint>

#include "hashing/bytes.hpp"

namespace keyway {

// zlib's crc32(running, key). Written here because a plugin may not load libz into its host.
[[nodiscard]] std::uint32_t crc32(byte_span key, std::uint32_t running = 0) noexcept;

}  // namespace keyway
