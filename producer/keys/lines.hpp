// Splits text into lines, and counts them, at the speed that large key files need.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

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
#ifdef __SSE2__
  // Keys are short, so one memchr() for each costs several times as much as this.
  for (std::size_t block = 0; block + 64 <= text.size(); block += 64) {
    std::uint64_t newlines = 0;
    for (std::size_t lane = 0; lane < 64; lane += 16) {
      // NOLINTBEGIN(portability-simd-intrinsics)
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&text[block + lane]));
      const int matches = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n')));
      // NOLINTEND(portability-simd-intrinsics)
      newlines |= static_cast<std::uint64_t>(matches) << lane;
    }
    for (; newlines != 0; newlines &= newlines - 1) {
      end_line_at(block + static_cast<std::size_t>(std::countr_zero(newlines)));
    }
  }
#endif
  while (start < text.size()) end_line_at(std::min(text.find('\n', start), text.size()));
}

}  // namespace keyway
