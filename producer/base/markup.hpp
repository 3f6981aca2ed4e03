// Builds pieces of HTML and SVG. Every function escapes the text that it is given.
#pragma once

#include <string>
#include <string_view>

#include "base/table.hpp"

namespace keyway {

[[nodiscard]] std::string escaped(std::string_view text);

// `attributes` is markup.
[[nodiscard]] std::string element(std::string_view tag, std::string_view text,
                                  std::string_view attributes = "");

// Returns a document that loads nothing and runs no script. `body` is markup.
[[nodiscard]] std::string whole_page(std::string_view title, std::string_view body,
                                     std::string_view own_style = "");

// The first row is the heading.
[[nodiscard]] std::string html_table(const table& cells);

}  // namespace keyway
