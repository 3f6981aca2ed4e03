#include "options/option_text.hpp"

#include <charconv>
#include <stdexcept>

namespace keyway {

std::optional<std::uint64_t> parse_unsigned(std::string_view digits, int base) noexcept {
  std::uint64_t value = 0;
  const auto parsed = std::from_chars(digits.begin(), digits.end(), value, base);
  if (parsed.ec != std::errc() || parsed.ptr != digits.end()) return std::nullopt;
  return value;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = text.find(separator); end != std::string_view::npos;
       end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::string_view trim(std::string_view text) noexcept {
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

bool is_topic_name(std::string_view text) noexcept {
  constexpr std::string_view legal =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
  return !text.empty() && text.size() <= 249 && text != "." && text != ".." &&
         text.find_first_not_of(legal) == std::string_view::npos;
}

std::string percent_decode(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      bytes += text[at];
      continue;
    }
    const std::string_view digits = text.substr(at + 1, 2);
    const auto byte = parse_unsigned(digits, 16);
    if (digits.size() != 2 || !byte) {
      throw std::invalid_argument("'%' starts an escape of two hex digits: write %25 for a '%'");
    }
    bytes += static_cast<char>(*byte);
    at += 2;
  }
  return bytes;
}

}  // namespace keyway
