#include "base/text.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/unicode.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

// Control and format characters are invisible, or they reorder their neighbours. A no-break space
// looks the same as a plain space.
bool is_visible(char32_t letter) noexcept {
  if (letter <= 0xa0) return letter >= ' ' && letter <= '~';
  const utf8proc_category_t category = utf8proc_category(static_cast<std::int32_t>(letter));
  return category != UTF8PROC_CATEGORY_CF && category != UTF8PROC_CATEGORY_ZL &&
         category != UTF8PROC_CATEGORY_ZP;
}

}  // namespace

std::string printable(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const code_point next = first_code_point(bytes);
    const bool shows = next.is_valid && is_visible(next.value);
    text += shows ? std::string(bytes.substr(0, next.size))
                  : fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes.front()));
    bytes.remove_prefix(shows ? next.size : 1);
  }
  return text;
}

std::string shown_key(std::string_view key, std::size_t limit) {
  std::size_t kept = 0;
  while (kept < std::min(limit, key.size())) kept += first_code_point(key.substr(kept)).size;
  const std::string text = printable(key.substr(0, kept)) + (kept < key.size() ? "…" : "");
  const bool needs_quotes = key.empty() || key.front() == ' ' || key.back() == ' ';
  return needs_quotes ? '"' + text + '"' : text;
}

std::string quoted_key(std::string_view key) {
  std::string shown = shown_key(key, 60);
  if (shown.starts_with('{')) return shown;
  return shown.starts_with('"') && shown.ends_with('"') && shown.size() > 1 ? shown
                                                                            : '"' + shown + '"';
}

std::string shown_spec(std::string_view spec, std::size_t limit) {
  if (spec.size() > limit) spec.remove_prefix(spec.substr(0, spec.find(':')).rfind('/') + 1);
  if (spec.size() <= limit) return printable(spec);
  return shown_key(spec, limit / 2) + printable(spec.substr(spec.size() - (limit / 2)));
}

std::size_t display_width(std::string_view text) noexcept {
  constexpr std::int32_t emoji_selector = 0xfe0f;  // It widens the symbol before it.
  int width = 0;
  int cluster_width = 0;
  std::int32_t previous = 0;
  std::int32_t state = 0;
  while (!text.empty()) {
    const code_point next = first_code_point(text);
    const auto letter = static_cast<std::int32_t>(next.value);
    if (utf8proc_grapheme_break_stateful(std::exchange(previous, letter), letter, &state))
      width += std::exchange(cluster_width, 0);
    // A cluster, such as a flag or a hand with a skin tone, is drawn in at most two cells.
    cluster_width += letter == emoji_selector ? 1 : utf8proc_charwidth(letter);
    cluster_width = std::min(cluster_width, 2);
    text.remove_prefix(next.size);
  }
  width += cluster_width;
  return static_cast<std::size_t>(width);
}

std::string grouped(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string percent(double share) {
  if (share > 0 && share < 0.00005) return "<0.01%";
  if (share > 0 && share < 0.01) return fmt::format("{:.2f}%", 100 * share);
  if (share < 1 && share >= 0.9995) return ">99.9%";
  return fmt::format("{:.1f}%", 100 * share);
}

std::string percent(std::uint64_t part, std::uint64_t whole) {
  return percent(whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole));
}

std::string rate_text(double rate) {
  return rate < 10 ? fmt::format("{:.2g}", rate)
                   : grouped(static_cast<std::uint64_t>(std::llround(rate)));
}

std::string bytes_text(std::uint64_t bytes) {
  const double kib = static_cast<double>(bytes) / 1024;
  if (kib < 1024) return fmt::format("{:.0f} KiB", std::ceil(kib));
  return kib < 1024 * 1024 ? fmt::format("{:.1f} MiB", kib / 1024)
                           : fmt::format("{:.1f} GiB", kib / 1024 / 1024);
}

std::string duration_text(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  if (seconds < 200'000) return fmt::format("{:.1f} h", seconds / 3600);
  return fmt::format("{:.0f} days", seconds / 86'400);
}

std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (at > 0) text += at + 1 == items.size() ? " and " : ", ";
    text += items[at];
  }
  return text;
}

std::string some_of(std::vector<std::string> items) {
  constexpr std::size_t most = 6;
  if (items.size() > most) {
    items[most - 1] = grouped(items.size() - most + 1) + " more";
    items.resize(most);
  }
  return listed(items);
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,:=/@";
  if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos)
    return std::string(text);
  // Only $'...' reads the escapes that printable() writes.
  const bool has_escapes = printable(text) != text;
  std::string word = has_escapes ? "$'" : "'";
  for (const char letter : text) {
    if (letter == '\'') {
      word += has_escapes ? R"(\')" : R"('\'')";
    } else {
      word.append(has_escapes && letter == '\\' ? 2 : 1, letter);
    }
  }
  return printable(word) + '\'';
}

std::string bar(double share, std::size_t width) {
  constexpr std::array parts{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  auto eighths = static_cast<std::size_t>(std::lround(share * 8 * static_cast<double>(width)));
  if (share > 0 && eighths == 0) eighths = 1;
  std::string text;
  for (; eighths >= 8; eighths -= 8) text += "█";
  return text + parts[eighths];
}

std::string paragraph(std::string_view text, std::size_t indent) {
  constexpr std::size_t line_width = 92;
  std::string lines;
  std::size_t column = 0;
  for (const std::string_view word : split(text, ' ')) {
    const bool fits = column > 0 && column + 1 + display_width(word) <= line_width;
    if (!fits && column > 0) lines += '\n';
    lines.append(fits ? 1 : indent, ' ').append(word);
    column = (fits ? column + 1 : indent) + display_width(word);
  }
  return lines + '\n';
}

std::string list_item(std::string_view mark, std::string_view text) {
  return paragraph(text, 5).replace(2, mark.size(), mark);
}

}  // namespace keyway
