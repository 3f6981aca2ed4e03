#include "kafka/client/java_escapes.hpp"

#include <charconv>
#include <cstdint>
#include <optional>

#include "base/unicode.hpp"

namespace keyway {
namespace {

// Removes a \uXXXX from the start of `text`.
std::optional<char32_t> take_unit(std::string_view& text) {
  if (!text.starts_with("\\u") || text.size() < 6) return std::nullopt;
  const std::string_view digits = text.substr(2, 4);
  std::uint16_t unit = 0;
  if (std::from_chars(digits.begin(), digits.end(), unit, 16).ptr != digits.end())
    return std::nullopt;
  text.remove_prefix(6);
  return unit;
}

// Removes one byte, or a backslash and the byte that it escapes.
char take_byte(std::string_view& text, std::string_view control_letters) {
  constexpr std::string_view letters = "tnrfabv";
  constexpr std::string_view controls = "\t\n\r\f\a\b\v";
  const bool is_escape = text.front() == '\\' && text.size() > 1;
  const char byte = text[is_escape ? 1 : 0];
  text.remove_prefix(is_escape ? 2 : 1);
  const bool is_control = is_escape && control_letters.find(byte) != std::string_view::npos;
  return is_control ? controls[letters.find(byte)] : byte;
}

}  // namespace

std::string without_property_escapes(std::string_view value) {
  std::string plain;
  while (!value.empty()) {
    if (const std::optional<char32_t> unit = take_unit(value)) {
      const auto low = is_high_surrogate(*unit) ? take_unit(value) : std::nullopt;
      append_utf8(plain, low && is_low_surrogate(*low) ? join_surrogates(*unit, *low) : *unit);
    } else {
      plain += take_byte(value, "tnrf");
    }
  }
  return plain;
}

std::string without_jaas_escapes(std::string_view value) {
  std::string plain;
  while (!value.empty()) plain += take_byte(value, "tnrfabv");
  return plain;
}

}  // namespace keyway
