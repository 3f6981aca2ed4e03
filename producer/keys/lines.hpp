// Splits text into lines, and counts them, at the speed that large key files need.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/byte_masks.hpp"

namespace keyway {

[[nodiscard]] inline std::uint64_t count_newlines(std::string_view text) noexcept {
  std::uint64_t total = 0;
  // Sums that fit a byte let the compiler count sixteen at a time.
  for (std::size_t at = 0; at < text.size(); at += 240) {
    std::uint8_t part = 0;
    for (const char letter : text.substr(at, 240)) {
      part = static_cast<std::uint8_t>(part + (letter == '\n' ? 1 : 0));
    }
    total += part;
  }
  return total;
}

// Returns where the line after the line at `at` starts, or else the text's end.
[[nodiscard]] inline std::size_t next_line(std::string_view text, std::size_t at) noexcept {
  return std::min(text.find('\n', at), text.size() - 1) + 1;
}

// Calls `visit` with each line, without its LF or CRLF.
template <class Visit>
void for_each_line(std::string_view text, Visit visit) {
  std::size_t start = 0;
  const auto end_line_at = [&](std::size_t end) {
    const bool has_return = end > start && text[end - 1] == '\r';
    visit(std::string_view(&text[start], end - start - (has_return ? 1 : 0)));
    start = end + 1;
  };
  for (std::size_t block = 0; block < text.size(); block += mask_bytes) {
    for (std::uint64_t ends = byte_masks(text, block).of('\n'); ends != 0; ends &= ends - 1)
      end_line_at(block + first_bit(ends));
  }
  if (start < text.size()) end_line_at(text.size());
}

}  // namespace keyway
