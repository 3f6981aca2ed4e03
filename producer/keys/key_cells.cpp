#include "keys/key_cells.hpp"

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "options/option_text.hpp"

namespace keyway {

key_cells cells_of(std::string_view key) {
  std::string text = printable(key);
  const bool is_negative_number = key.starts_with('-') && parse_unsigned(key.substr(1));
  if (trim(text).find_first_of("=+-@") == 0 && !is_negative_number) text.insert(0, "'");
  const std::string exact = text == key ? "" : to_hex(key);
  if (text.empty() || text.find_first_of("\",; ") != std::string::npos) {
    std::string quoted = "\"";
    for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
    text = quoted + '"';
  }
  return {.text = text, .hex = exact};
}

}  // namespace keyway
