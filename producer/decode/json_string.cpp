#include "decode/json_string.hpp"

#include <algorithm>

#include "keys/unicode.hpp"

namespace keyway {
namespace {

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
  const auto needs_escape = [](char byte) {
    const auto code = static_cast<unsigned char>(byte);
    return code < 0x20 || code >= 0x7f || byte == '"' || byte == '\\';
  };
  bool is_exact = true;
  json += '"';
  while (true) {
    const auto plain =
        static_cast<std::size_t>(std::ranges::find_if(bytes, needs_escape) - bytes.begin());
    json += bytes.substr(0, plain);
    bytes.remove_prefix(plain);
    if (bytes.empty()) break;
    const code_point next = first_code_point(bytes);
    is_exact = is_exact && next.size > 0;
    append_escaped(json, next.size > 0 ? next.value : U'\ufffd');
    bytes.remove_prefix(std::max<std::size_t>(1, next.size));
  }
  json += '"';
  return is_exact;
}

}  // namespace keyway
