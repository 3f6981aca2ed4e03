#include "base/table.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace keyway {

void table::add_column(char side, std::vector<std::string> cells) {
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    rows_[row].resize(alignment_.size());
    rows_[row].push_back(std::move(cells.at(row)));
  }
  alignment_ += side;
}

std::string table::text(std::size_t indent) const {
  std::vector<std::size_t> widths(alignment_.size());
  for (const auto& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths.at(column) = std::max(widths.at(column), display_width(row[column]));
    }
  }
  std::string lines;
  for (const auto& row : rows_) {
    std::string line(indent, ' ');
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - display_width(row[column]), ' ');
      line += alignment_[column] == 'r' ? padding + row[column] : row[column] + padding;
      line += "  ";
    }
    lines.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  }
  return lines;
}

}  // namespace keyway
