#pragma once

#include <cstdint>

#include "hashing/bytes.hpp"

namespace keyway {

// Java's `new String(key, UTF_8).hashCode()`, malformed bytes included.
[[nodiscard]] std::uint32_t java_hash_code(byte_span key, std::uint32_t hash = 0) noexcept;

}  // namespace keyway
