// Selects the part of a key that is hashed.
#pragma once

#include <cstddef>
#include <keyway/partitioner.hpp>
#include <string>
#include <string_view>

#include "options/option_text.hpp"

namespace keyway {

struct byte_range {
  std::size_t start = 0;
  std::size_t end = std::string_view::npos;
  std::size_t dropped = 0;  // This many bytes at the key's end are left out.
};

// Reads START..END, START..-LAST or START.., and throws on anything else.
[[nodiscard]] byte_range parse_byte_range(std::string_view text);

inline constexpr option delimiter_option = text_option(
    "delimiter", "Hash only the part of the key before the first occurrence of this text.", nullptr,
    check_with<percent_decode>);
inline constexpr option range_option =
    text_option("range",
                "Hash only these bytes of the key. Write START..END or START.., counting from 0. "
                "END is exclusive. A negative END counts from the key's end.",
                nullptr, check_with<parse_byte_range>);

// The range is applied first. The result is then cut at the delimiter.
class key_part {
 public:
  explicit key_part(const setup& settings);

  [[nodiscard]] bool is_whole_key() const noexcept;
  [[nodiscard]] key_view of(key_view key) const noexcept;

 private:
  byte_range range_;
  std::string delimiter_;
};

}  // namespace keyway
