// Searches a record's value for a piece of text, quickly even when values are short.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace keyway {

// memmem() builds a table on each call, which on short values costs more than the search. This
// tries only the places where the first and the last byte of `part` both agree, 16 places at a
// time.
[[nodiscard]] inline bool has_substring(std::string_view text, std::string_view part) noexcept {
#ifdef __SSE2__
  constexpr std::size_t lanes = 16;
  if (!part.empty() && text.size() >= part.size() + lanes - 1) {
    // NOLINTBEGIN(portability-simd-intrinsics)
    const auto equal = [&](std::size_t at, char byte) {
      return _mm_cmpeq_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(&text[at])),
                            _mm_set1_epi8(byte));
    };
    const std::size_t last_block = text.size() - part.size() + 1 - lanes;
    for (std::size_t at = 0;; at = std::min(at + lanes, last_block)) {
      auto places = static_cast<unsigned>(_mm_movemask_epi8(
          _mm_and_si128(equal(at, part.front()), equal(at + part.size() - 1, part.back()))));
      // NOLINTEND(portability-simd-intrinsics)
      for (; places != 0; places &= places - 1) {
        const char* place = &text[at] + std::countr_zero(places);
        if (std::memcmp(place, part.data(), part.size()) == 0) return true;
      }
      if (at == last_block) return false;
    }
  }
#endif
  return text.find(part) != std::string_view::npos;
}

}  // namespace keyway
