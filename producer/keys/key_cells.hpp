// Writes a key in a CSV file so that a spreadsheet shows it as text.
#pragma once

#include <string>
#include <string_view>

namespace keyway {

struct key_cells {
  std::string text;
  std::string hex;  // It is empty if the text is the exact key.
};

[[nodiscard]] key_cells cells_of(std::string_view key);

}  // namespace keyway
