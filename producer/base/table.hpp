// Lays out rows of text in aligned columns.
#pragma once

#include <string>
#include <vector>

namespace keyway {

// Cells must already be printable.
class table {
 public:
  // `alignment` has one letter for each column: 'l' for left or 'r' for right.
  explicit table(std::string alignment) : alignment_(std::move(alignment)) {}

  // A row may have fewer cells than there are columns.
  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }

  // `cells` must have one cell for each row.
  void add_column(char side, std::vector<std::string> cells);

  [[nodiscard]] const std::string& alignment() const noexcept { return alignment_; }
  [[nodiscard]] const std::vector<std::vector<std::string>>& rows() const noexcept { return rows_; }
  [[nodiscard]] std::string text(std::size_t indent = 0) const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace keyway
