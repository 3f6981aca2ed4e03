#include "base/json_string.hpp"

#include "base/unicode.hpp"

namespace keyway {
namespace {

constexpr bool needs_escape(char byte) noexcept {
  const auto code = static_cast<unsigned char>(byte);
  return code < 0x20 || code >= 0x7f || byte == '"' || byte == '\\';
}

std::size_t plain_length(std::string_view bytes) noexcept {
  // With no early exit inside a block, the compiler tests all its bytes at once.
  constexpr std::size_t block = 32;
  std::size_t at = 0;
  for (; at + block <= bytes.size() && !needs_escape(bytes[at]); at += block) {
    unsigned char has_escape = 0;
    for (std::size_t step = 0; step < block; ++step)
      has_escape |= static_cast<unsigned char>(needs_escape(bytes[at + step]));
    if (has_escape != 0) break;
  }
  while (at < bytes.size() && !needs_escape(bytes[at])) ++at;
  return at;
}

void append_escaped_unit(std::string& json, char32_t unit) {
  json += "\\u";
  for (const unsigned shift : {12U, 8U, 4U, 0U}) json += "0123456789abcdef"[(unit >> shift) & 15U];
}

void append_escaped(std::string& json, char32_t letter) {
  if (letter == '"' || letter == '\\') {
    json.append({'\\', static_cast<char>(letter)});
  } else if (letter == '\n') {
    json += "\\n";
  } else if (letter < 0x10000) {
    append_escaped_unit(json, letter);
  } else {
    append_escaped_unit(json, 0xd800 + ((letter - 0x10000) >> 10U));
    append_escaped_unit(json, 0xdc00 + (letter & 0x3ffU));
  }
}

}  // namespace

bool append_json_string(std::string& json, std::string_view bytes) {
  bool is_exact = true;
  json += '"';
  while (true) {
    const std::size_t plain = plain_length(bytes);
    json += bytes.substr(0, plain);
    bytes.remove_prefix(plain);
    if (bytes.empty()) break;
    const code_point next = first_code_point(bytes);
    is_exact = is_exact && next.is_valid;
    append_escaped(json, next.value);
    bytes.remove_prefix(next.size);
  }
  json += '"';
  return is_exact;
}

}  // namespace keyway
