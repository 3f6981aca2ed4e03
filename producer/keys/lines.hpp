// Splits text into lines, and counts them, at the speed that large key files need.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/byte_masks.hpp"
#include "base/wide_bytes.hpp"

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

// Finds a run of lines at a time, with no branch for each line. It leaves out the last lines of the
// text, so at least 64 bytes can be read after any line that it gives. It is quickest if no 64
// bytes have more than `Usual` lines. Use it only if `uses_vectors` is true.
template <std::size_t Usual>
class line_runs {
 public:
  static constexpr std::size_t most_lines = 2 * mask_bytes;

  // The text is below 4 GiB.
  explicit line_runs(std::string_view text) noexcept : text_(text) {}

  // Returns where each line of the next run starts, and then where the last one ends. So the result
  // has one item when no run is left.
  KEYWAY_TUNED [[nodiscard]] std::span<const std::uint32_t> next() noexcept {
    starts_[0] = starts_[lines_];
    const std::string_view text = text_;
    std::size_t lines = 0;
    std::size_t block = block_;
    for (; lines < mask_bytes && block + (2 * mask_bytes) <= text.size(); block += mask_bytes) {
      const char* const bytes = text.data() + block;
      __builtin_prefetch(text.data() + std::min(block + 2048, text.size()));
      std::uint64_t ends =
          wide::mask(wide::at(bytes) == '\n', wide::at(bytes + wide::size) == '\n');
      std::uint32_t* found = &starts_[lines + 1];
      lines += static_cast<std::size_t>(std::popcount(ends));
      do {
        for (std::size_t written = 0; written < Usual; ++written, ends &= ends - 1) {
          auto start = static_cast<std::uint32_t>(block + 1 + wide::first_bit(ends));
          asm("" : "+r"(start));  // This stops GCC from gathering the stores, which is slower.
          *found++ = start;
        }
      } while (ends != 0);
    }
    block_ = block;
    lines_ = lines;
    return {starts_.data(), lines + 1};
  }

  // Returns the text that follows the runs so far.
  [[nodiscard]] std::string_view rest() const noexcept { return text_.substr(starts_[lines_]); }

 private:
  std::string_view text_;
  std::size_t block_ = 0;
  std::size_t lines_ = 0;
  std::array<std::uint32_t, most_lines + Usual> starts_{};
};

}  // namespace keyway
