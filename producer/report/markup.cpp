#include "report/markup.hpp"

#include <fmt/core.h>

namespace keyway {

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
                     escaped(text));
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
