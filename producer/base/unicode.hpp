// Decodes, checks and encodes UTF-8 with utf8proc, and converts UTF-16 with iconv.
#pragma once

#include <optional>
#include <string_view>

#include "base/byte_source.hpp"

namespace keyway {

// A byte that does not start valid UTF-8 is decoded as U+FFFD, the replacement character.
struct code_point {
  char32_t value = U'\ufffd';
  std::size_t size = 1;
  bool is_valid = false;
};

// `text` must not be empty.
[[nodiscard]] code_point first_code_point(std::string_view text) noexcept;
[[nodiscard]] bool is_utf8(std::string_view bytes) noexcept;

// Removes a \uXXXX escape from the start of `text`, or both escapes of a surrogate pair, as JSON
// and Java write them. Returns none if there is no such escape. A lone surrogate is returned
// unchanged.
[[nodiscard]] std::optional<char32_t> take_unicode_escape(std::string_view& text) noexcept;

void append_utf8(std::string& text, char32_t letter);

// Converts the text to UTF-8 as it is read. `encoding` is UTF-16LE or UTF-16BE. Reading throws
// std::invalid_argument at an incomplete character.
[[nodiscard]] std::unique_ptr<byte_source> from_utf16(std::unique_ptr<byte_source> text,
                                                      const char* encoding);

}  // namespace keyway
