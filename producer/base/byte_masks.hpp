// Finds bytes in a text 64 at a time. Fields and keys are short, so one memchr() for each would
// cost several times as much.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "hashing/vectors.hpp"

namespace keyway {

inline constexpr std::size_t mask_bytes = 64;

// A mask has a bit for each of the 64 bytes from `at`, lowest first. Bytes past the text's end
// match nothing, and are never read.
class byte_masks {
 public:
  // `at` must be inside the text.
  byte_masks(std::string_view text, std::size_t at) noexcept
      : size_(std::min(text.size(), mask_bytes)),
        skipped_(at - std::min(at, text.size() - size_)),
        bytes_(text.data() + at - skipped_) {}

  template <class... Letters>
  [[nodiscard]] std::uint64_t of(Letters... wanted) const noexcept {
#ifdef __SSE2__
    if (uses_vectors && size_ >= lane) [[likely]] {
      // NOLINTBEGIN(portability-simd-intrinsics)
      const auto lane_at = [&](std::size_t at) {
        const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes_ + at));
        const __m128i equal = (_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)) | ...);
        return static_cast<std::uint64_t>(_mm_movemask_epi8(equal)) << at;
      };
      // NOLINTEND(portability-simd-intrinsics)
      if (size_ == mask_bytes) [[likely]]
        return (lane_at(0) | lane_at(lane) | lane_at(2 * lane) | lane_at(3 * lane)) >> skipped_;
      std::uint64_t found = lane_at(size_ - lane);
      for (std::size_t at = 0; at + lane < size_; at += lane) found |= lane_at(at);
      return found >> skipped_;
    }
#endif
    return plainly(std::array{wanted...}) >> skipped_;
  }

 private:
  static constexpr std::size_t lane = 16;

  template <std::size_t Count>
  [[nodiscard, gnu::noinline]] std::uint64_t plainly(
      std::array<char, Count> wanted) const noexcept {
    // Any compiler vectorises the comparison, and one product gathers eight of its results.
    std::array<std::uint8_t, mask_bytes> equal{};
    for (const char letter : wanted) {
      for (std::size_t at = 0; at < size_; ++at) equal[at] |= bytes_[at] == letter ? 1U : 0U;
    }
    std::uint64_t found = 0;
    unsigned shift = 0;
    static_assert(std::endian::native == std::endian::little);
    for (const std::uint64_t word : std::bit_cast<std::array<std::uint64_t, 8>>(equal)) {
      found |= ((word * 0x0102'0408'1020'4080U) >> 56U) << shift;
      shift += 8;
    }
    return found;
  }

  std::size_t size_;
  std::size_t skipped_;  // Near the text's end, the bytes start before `at`.
  const char* bytes_;
};

[[nodiscard]] inline std::size_t first_bit(std::uint64_t mask) noexcept {
  return static_cast<std::size_t>(std::countr_zero(mask));
}

// Finds either of two bytes, again and again. No search may start before the last one's result.
class byte_finder {
 public:
  byte_finder(std::string_view text, char one, char other) noexcept
      : text_(text), one_(one), other_(other) {}

  // Returns the text's size if neither byte comes at or after `at`.
  [[nodiscard]] std::size_t from(std::size_t at) noexcept {
    if (at < end_) {
      const std::uint64_t rest = found_ >> (at % mask_bytes);
      if (rest != 0) return at + first_bit(rest);
      at = end_;
    }
    for (; at < text_.size(); at = end_) {
      const std::size_t start = at - (at % mask_bytes);
      found_ = byte_masks(text_, start).of(one_, other_);
      end_ = start + mask_bytes;
      if (const std::uint64_t rest = found_ >> (at % mask_bytes)) return at + first_bit(rest);
    }
    return text_.size();
  }

 private:
  std::string_view text_;
  char one_;
  char other_;
  std::uint64_t found_ = 0;  // This is the mask of the 64 bytes before `end_`.
  std::size_t end_ = 0;
};

}  // namespace keyway
