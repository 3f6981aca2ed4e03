// Formats keys, numbers and sentences for a terminal, and parses numbers.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace keyway {

// Writes \xNN for each byte of a control character, an invisible character or invalid UTF-8.
[[nodiscard]] std::string printable(std::string_view bytes);

// Makes the key printable and cuts it to about `limit` bytes. It adds quotes if the key is empty,
// or starts or ends with a space.
[[nodiscard]] std::string shown_key(std::string_view key, std::size_t limit = 48);

// Puts the key in quotes for use in a sentence, unless it already has quotes or braces.
[[nodiscard]] std::string quoted_key(std::string_view key);

// Makes the spec printable. A long spec loses its library's directory, and then its middle.
[[nodiscard]] std::string shown_spec(std::string_view spec, std::size_t limit = 48);

// Returns the number of terminal cells that printable text takes.
[[nodiscard]] std::size_t display_width(std::string_view text) noexcept;

[[nodiscard]] constexpr char ascii_lower(char letter) noexcept {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

// Returns none unless the whole text is a number that fits the type.
template <class Number>
[[nodiscard]] std::optional<Number> number_in(std::string_view text) noexcept {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

// Writes a number like 1,234,567.
[[nodiscard]] std::string grouped(std::uint64_t number);
// Writes "1 key" or "1,200 keys".
[[nodiscard]] std::string counted(std::uint64_t number, std::string_view noun);
// The result is 0% or 100% only if the share is exactly that.
[[nodiscard]] std::string percent(double share);
[[nodiscard]] std::string percent(std::uint64_t part, std::uint64_t whole);

// Writes 0.25 or 1,200.
[[nodiscard]] std::string rate_text(double rate);

// Writes "3 KiB", "1.5 MiB" or "20.0 GiB".
[[nodiscard]] std::string bytes_text(std::uint64_t bytes);

// Writes "45 s", "12 min", "3.5 h" or "9 days".
[[nodiscard]] std::string duration_text(double seconds);

// Writes "a, b and c".
[[nodiscard]] std::string listed(const std::vector<std::string>& items);
// Writes at most six entries, as in "a, b, c, d, e and 12 more".
[[nodiscard]] std::string some_of(std::vector<std::string> items);

// Returns printable text that bash reads as one word. It is quoted only if it has to be.
[[nodiscard]] std::string shell_word(std::string_view text);

// Draws a bar that fills `share` of `width` cells. Any share above 0 is visible.
[[nodiscard]] std::string bar(double share, std::size_t width);

// Breaks lines at spaces, and ends with a newline.
[[nodiscard]] std::string paragraph(std::string_view text, std::size_t indent = 0);
// Writes an indented paragraph after a mark of one or two characters, such as "-" or "1.".
[[nodiscard]] std::string list_item(std::string_view mark, std::string_view text);

}  // namespace keyway
