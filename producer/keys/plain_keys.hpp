// Tells quickly that a key is taken byte for byte and needs no note, as almost every key is.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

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

 private:
  std::size_t longest_;
};

}  // namespace keyway
