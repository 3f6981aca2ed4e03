#include "keys/key_type.hpp"

#include <fmt/core.h>

#include <cctype>
#include <stdexcept>

#include "base/json_text.hpp"
#include "base/text.hpp"
#include "options/option_text.hpp"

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

// Java's Arrays.toString() writes signed bytes, and other languages write unsigned ones.
bytes_or_none from_byte_list(std::string_view text) {
  if (!text.starts_with('[') || !text.ends_with(']')) return std::nullopt;
  text = trim(text.substr(1, text.size() - 2));
  std::string bytes;
  if (text.empty()) return bytes;
  for (const std::string_view item : split(text, text.find(',') == text.npos ? ' ' : ',')) {
    const auto byte = number_in<int>(trim(item));
    if (!byte || *byte < INT8_MIN || *byte > UINT8_MAX) return std::nullopt;
    bytes += static_cast<char>(*byte);
  }
  return bytes;
}

// A double holds every whole number up to 15 digits, so a longer one may have been rounded.
bytes_or_none without_zero_fraction(std::string_view text) {
  constexpr std::int64_t most_exact = 999'999'999'999'999;
  const std::string_view digits = text.substr(0, text.find('.'));
  const auto number = number_in<std::int64_t>(digits);
  if (!number || text.find_first_not_of('0', digits.size() + 1) != std::string_view::npos ||
      (digits.size() < text.size() && (*number > most_exact || *number < -most_exact))) {
    return std::nullopt;
  }
  return std::string(digits);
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

bytes_or_none key_bytes(std::string_view text, key_type type) {
  switch (type) {
    case key_type::int32:
      return big_endian<std::int32_t>(text);
    case key_type::int64:
      return big_endian<std::int64_t>(text);
    case key_type::uuid:
      return canonical_uuid(text);
    case key_type::hex:
      return from_hex(text);
    case key_type::base64:
      return from_base64(text);
    case key_type::escaped:
      return from_escaped(text);
    case key_type::byte_list:
      return from_byte_list(text);
    case key_type::integer_text:
      return without_zero_fraction(text);
    default:
      return std::string(text);
  }
}

std::string serialize_key(std::string_view text, key_type type) {
  constexpr std::array<const char*, key_type_names.size()> expected{
      "text",
      "a whole number that fits 32 signed bits",
      "a whole number that fits 64 signed bits",
      "a UUID of 36 characters",
      "pairs of hex digits",
      "base64",
      R"(text with escapes such as \x00)",
      "a list of bytes such as [99, 49]",
      "a whole number of up to 15 digits, such as 1001.0"};
  if (auto bytes = key_bytes(text, type)) return *std::move(bytes);
  throw std::invalid_argument(
      fmt::format("the key \"{}\" is not {}: correct it, or change --key-type", text.substr(0, 60),
                  expected[static_cast<std::size_t>(type)]));
}

bytes_or_none key_member(std::string_view text, std::string_view path) {
  if (!text.starts_with('{')) return std::nullopt;
  try {
    std::vector<json_member> members;
    std::deque<std::string> storage;
    parse_json(text, members);
    const std::string_view member = json_at(members, path, storage);
    if (member.empty()) return std::nullopt;
    return std::string(json_contents(member, storage));
  } catch (const bad_json&) {
    return std::nullopt;
  }
}

}  // namespace keyway
