#include "base/markup.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/page_style.hpp"

namespace keyway {
namespace {

// A browser would break a line after a flag's dashes. `markup` is already escaped.
std::string with_whole_flags(std::string markup) {
  constexpr std::string_view letters = "-abcdefghijklmnopqrstuvwxyz";
  for (std::size_t at = markup.find("--"); at != std::string::npos; at = markup.find("--", at)) {
    const std::size_t size = std::min(markup.find_first_not_of(letters, at), markup.size()) - at;
    const bool is_flag =
        size > 2 && size < 24 && (at == 0 || markup[at - 1] == ' ' || markup[at - 1] == '(');
    const std::string word = fmt::format(
        fmt::runtime(is_flag ? R"(<span class="flag">{}</span>)" : "{}"), markup.substr(at, size));
    markup.replace(at, size, word);
    at += word.size();
  }
  return markup;
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string markup;
  for (const char letter : text) {
    const bool is_special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    markup += is_special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return markup;
}

std::string element(std::string_view tag, std::string_view text, std::string_view attributes) {
  return fmt::format("<{0}{1}{2}>{3}</{0}>", tag, attributes.empty() ? "" : " ", attributes,
                     tag == "p" || tag == "li" || tag == "h2" || tag == "pre"
                         ? with_whole_flags(escaped(text))
                         : escaped(text));
}

std::string whole_page(std::string_view title, std::string_view body, std::string_view own_style) {
  return fmt::format(
      R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
{}<style>{}{}</style></head><body>
{}{}</body></html>
)",
      element("title", title), page_style, own_style, element("h1", title), body);
}

std::string html_table(const table& cells) {
  std::string markup = R"(<div class="scrolls"><table><thead>)";
  for (const std::vector<std::string>& row : cells.rows()) {
    const bool is_heading = &row == cells.rows().data();
    markup += "<tr>";
    for (std::size_t column = 0; column < cells.alignment().size(); ++column) {
      markup += element(is_heading ? "th" : "td", column < row.size() ? row[column] : "",
                        cells.alignment()[column] == 'r' ? R"(class="number")" : "");
    }
    markup += is_heading ? "</tr></thead><tbody>\n" : "</tr>\n";
  }
  return markup + "</tbody></table></div>\n";
}

}  // namespace keyway
