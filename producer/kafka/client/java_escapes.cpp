#include "kafka/client/java_escapes.hpp"

#include "base/unicode.hpp"

namespace keyway {
namespace {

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
    if (const auto letter = take_unicode_escape(value)) {
      append_utf8(plain, *letter);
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
