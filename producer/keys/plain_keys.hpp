// Tells quickly that a key is taken byte for byte and needs no note, as almost every key is.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/wide_bytes.hpp"
#include "keys/record_format.hpp"

namespace keyway {

// Each reason for a note has one bit. It can apply only if a key's first and last bytes both have
// that bit.
using byte_marks = std::array<std::uint8_t, 256>;

constexpr byte_marks marks_for_end(bool is_first) {
  constexpr std::uint8_t leading_space = 1;
  constexpr std::uint8_t trailing_space = 2;
  byte_marks marks{};
  marks.fill(is_first ? trailing_space : leading_space);
  marks[' '] = leading_space | trailing_space;
  unsigned bit = trailing_space;
  for (const std::string_view spelling : null_spellings) {
    bit *= 2;
    const auto end = static_cast<unsigned char>(is_first ? spelling.front() : spelling.back());
    marks[end] = static_cast<std::uint8_t>(marks[end] | bit);
  }
  // kcat's messages start with '%', and the console consumer's is "Processed ... messages".
  marks['%'] |= is_first ? trailing_space | leading_space : 0;
  marks[is_first ? 'P' : 's'] |= 0x80U;
  return marks;
}

class plain_keys {
 public:
  explicit plain_keys(const input_options& options) noexcept
      : longest_(options.type.value_or(key_type::string) == key_type::string &&
                         !options.null_text && !options.key_member && !options.with_sizes
                     ? max_key_size
                     : 0) {}

  [[nodiscard]] bool are_possible() const noexcept { return longest_ > 0; }

  // Returns false for an empty or padded key, a tool's message, each of `null_spellings`, and few
  // other keys. It has no branch to mispredict.
  [[nodiscard]] bool include(std::string_view key) const noexcept {
    static constexpr byte_marks first = marks_for_end(true);
    static constexpr byte_marks last = marks_for_end(false);
    return key.size() - 1 < longest_ && (first[static_cast<unsigned char>(key.front())] &
                                         last[static_cast<unsigned char>(key.back())]) == 0;
  }

  // Returns true only if include() would be true for each line of a run. It looks at 32 bytes at a
  // time, and is false for many runs that are plain after all.
  KEYWAY_TUNED [[nodiscard]] bool surely_include(
      std::string_view text, std::span<const std::uint32_t> starts) const noexcept {
    constexpr std::uint32_t longest_null = 4;
    std::uint32_t shortest = UINT32_MAX;
    for (std::size_t at = 1; at < starts.size(); ++at)
      shortest = std::min(shortest, starts[at] - starts[at - 1] - 1);
    if (shortest <= longest_null || starts.back() - starts.front() > longest_) return false;
    // A padded key or a message has a space or a '%', and CR is below them too.
    wide::bytes doubts{};
    for (std::size_t at = starts.front(); at < starts.back(); at += wide::size) {
      const wide::bytes bytes = wide::at(&text[at]);
      doubts |= (bytes <= '%') & (bytes != '\n');
    }
    return wide::mask(doubts) == 0;
  }

 private:
  std::size_t longest_;
};

}  // namespace keyway
