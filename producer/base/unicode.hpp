#pragma once

#include <bit>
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

struct code_point {
  char32_t value = 0;
  std::size_t size = 0;  // 0 if the text does not start with valid UTF-8
};

// `text` is not empty.
[[nodiscard]] code_point first_code_point(std::string_view text) noexcept;
[[nodiscard]] bool is_utf8(std::string_view bytes) noexcept;

void append_utf8(std::string& text, char32_t letter);

// Checks lead and continuation bytes only, which is enough to tell a legacy encoding.
[[nodiscard]] bool looks_like_utf8(std::string_view text) noexcept;

// The same text in UTF-8. Reading throws on half a character.
[[nodiscard]] std::unique_ptr<byte_source> from_utf16(std::unique_ptr<byte_source> text,
                                                      std::endian order);

}  // namespace keyway
