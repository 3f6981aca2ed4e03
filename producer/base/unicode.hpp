// Decodes, checks and encodes UTF-8 with utf8proc, and converts UTF-16 with iconv.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/byte_source.hpp"

namespace keyway {

[[nodiscard]] constexpr bool is_high_surrogate(char32_t unit) noexcept {
  return unit >= 0xd800 && unit < 0xdc00;
}
[[nodiscard]] constexpr bool is_low_surrogate(char32_t unit) noexcept {
  return unit >= 0xdc00 && unit < 0xe000;
}
[[nodiscard]] constexpr char32_t join_surrogates(char32_t high, char32_t low) noexcept {
  return 0x10000 + ((high - 0xd800) << 10U) + (low - 0xdc00);
}

// A byte that does not start valid UTF-8 is decoded as U+FFFD, the replacement character.
struct code_point {
  char32_t value = U'\ufffd';
  std::size_t size = 1;
  bool is_valid = false;
};

// `text` must not be empty.
[[nodiscard]] code_point first_code_point(std::string_view text) noexcept;
[[nodiscard]] bool is_utf8(std::string_view bytes) noexcept;

void append_utf8(std::string& text, char32_t letter);

// Converts the text to UTF-8 as it is read. `encoding` is UTF-16LE or UTF-16BE. Reading throws
// std::invalid_argument at an incomplete character.
[[nodiscard]] std::unique_ptr<byte_source> from_utf16(std::unique_ptr<byte_source> text,
                                                      const char* encoding);

}  // namespace keyway
