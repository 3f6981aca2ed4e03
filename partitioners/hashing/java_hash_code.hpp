// Computes Java's String.hashCode() from a key's bytes.
#pragma once

#include <cstdint>

#include "hashing/bytes.hpp"

namespace keyway {

// Equals Java's `new String(key, UTF_8).hashCode()`, even for malformed UTF-8.
[[nodiscard]] std::uint32_t java_hash_code(byte_span key, std::uint32_t hash = 0) noexcept;

}  // namespace keyway
