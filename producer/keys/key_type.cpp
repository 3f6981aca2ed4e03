#include "keys/key_type.hpp"

#include <fmt/core.h>

#include <cctype>
#include <stdexcept>

#include "base/text.hpp"

namespace keyway {
namespace {

template <class Integer>
bytes_or_none big_endian(std::string_view text) {
  const auto value = number_in<Integer>(text);
  if (!value) return std::nullopt;
  std::string bytes;
  for (std::size_t shift = 8 * sizeof(Integer); shift > 0; shift -= 8) {
    bytes += static_cast<char>(static_cast<std::uint64_t>(*value) >> (shift - 8));
  }
  return bytes;
}

}  // namespace

bytes_or_none canonical_uuid(std::string_view text) {
  constexpr std::string_view shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  if (text.size() != shape.size()) return std::nullopt;
  std::string lower;
  for (std::size_t at = 0; at < shape.size(); ++at) {
    const auto letter = static_cast<unsigned char>(text[at]);
    if (shape[at] == '-' ? letter != '-' : std::isxdigit(letter) == 0) return std::nullopt;
    lower += ascii_lower(text[at]);
  }
  return lower;
}

std::string serialize_key(std::string_view text, key_type type) {
  const auto must_be = [&](const char* expected, bytes_or_none bytes) {
    if (bytes) return std::move(*bytes);
    throw std::invalid_argument(
        fmt::format("the key \"{}\" is not {}: correct it, or change --key-type",
                    text.substr(0, 60), expected));
  };
  switch (type) {
    case key_type::int32:
      return must_be("a whole number that fits 32 signed bits", big_endian<std::int32_t>(text));
    case key_type::int64:
      return must_be("a whole number that fits 64 signed bits", big_endian<std::int64_t>(text));
    case key_type::uuid:
      return must_be("a UUID of 36 characters", canonical_uuid(text));
    case key_type::hex:
      return must_be("pairs of hex digits", from_hex(text));
    case key_type::base64:
      return must_be("base64", from_base64(text));
    default:
      return std::string(text);
  }
}

}  // namespace keyway
