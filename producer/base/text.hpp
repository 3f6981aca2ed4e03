// Words and numbers for a terminal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace keyway {

// With \xNN for each byte of a control, an invisible character or invalid UTF-8.
[[nodiscard]] std::string printable(std::string_view bytes);

// Printable, cut to about `limit` bytes, and in quotes where its ends would not show.
[[nodiscard]] std::string shown_key(std::string_view key, std::size_t limit = 48);

// For a sentence: in quotes, unless it has its own or is in braces.
[[nodiscard]] std::string quoted_key(std::string_view key);

// Printable, without a library's directory, and with the middle left out if it is long.
[[nodiscard]] std::string shown_spec(std::string_view spec, std::size_t limit = 48);

// The terminal cells that printable text takes.
[[nodiscard]] std::size_t display_width(std::string_view text) noexcept;

// 1,234,567
[[nodiscard]] std::string grouped(std::uint64_t number);
// "1 key", "1,200 keys"
[[nodiscard]] std::string counted(std::uint64_t number, std::string_view noun);
// Never rounds to 0% or 100% what is not.
[[nodiscard]] std::string percent(double share);
[[nodiscard]] std::string percent(std::uint64_t part, std::uint64_t whole);

// "45 s", "12 min", "3.5 h" or "9 days"
[[nodiscard]] std::string duration_text(double seconds);

// "a, b and c"
[[nodiscard]] std::string listed(const std::vector<std::string>& items);
// The same, but past six items it ends with "and 12 more".
[[nodiscard]] std::string some_of(std::vector<std::string> items);

// Printable, and one word to bash.
[[nodiscard]] std::string shell_word(std::string_view text);

// A bar of `share` of `width` cells. Any share above 0 shows.
[[nodiscard]] std::string bar(double share, std::size_t width);

// Breaks lines at spaces, and ends with a newline.
[[nodiscard]] std::string paragraph(std::string_view text, std::size_t indent = 0);

}  // namespace keyway
