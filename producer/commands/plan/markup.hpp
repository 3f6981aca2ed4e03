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

// The first row is the heading.
[[nodiscard]] std::string html_table(const table& cells);

}  // namespace keyway
