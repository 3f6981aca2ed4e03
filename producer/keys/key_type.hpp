// Converts a key from its text to the bytes that a producer sends.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/encoding.hpp"

namespace keyway {

// These are the values of --key-type.
enum class key_type : std::uint8_t {
  string,
  int32,
  int64,
  uuid,
  hex,
  base64,
  escaped,
  byte_list,
  integer_text
};
inline constexpr std::array<std::string_view, 9> key_type_names{
    "string", "int32", "int64", "uuid", "hex", "base64", "escaped", "byte-list", "integer-text"};

[[nodiscard]] constexpr std::string_view name_of(key_type type) noexcept {
  return key_type_names[static_cast<std::size_t>(type)];
}

// Serialises as Kafka does: integers are big-endian, and a UUID is its 36 characters in lower case.
// Returns none if the text is not of that type.
[[nodiscard]] bytes_or_none key_bytes(std::string_view text, key_type type);

// This is the same, but throws std::invalid_argument with the cause and the remedy.
[[nodiscard]] std::string serialize_key(std::string_view text, key_type type);

// Returns none unless the text is a JSON object that has a member at the path.
[[nodiscard]] bytes_or_none key_member(std::string_view text, std::string_view path);

[[nodiscard]] bytes_or_none canonical_uuid(std::string_view text);

}  // namespace keyway
