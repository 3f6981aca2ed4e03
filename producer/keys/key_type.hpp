// Converts a key from its text to the bytes that a producer sends.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/encoding.hpp"

namespace keyway {

// These are the values of --key-type.
enum class key_type : std::uint8_t { string, int32, int64, uuid, hex, base64 };

inline constexpr std::array<std::string_view, 6> key_type_names{"string", "int32", "int64",
                                                                "uuid",   "hex",   "base64"};

// Serialises as Kafka does: integers are big-endian, and a UUID is its 36 characters in lower case.
// Throws std::invalid_argument with the cause and the remedy.
[[nodiscard]] std::string serialize_key(std::string_view text, key_type type);

[[nodiscard]] bytes_or_none canonical_uuid(std::string_view text);

}  // namespace keyway
