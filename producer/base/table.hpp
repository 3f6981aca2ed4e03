#pragma once

#include <string>
#include <vector>

namespace keyway {

// Aligned columns of printable text.
class table {
 public:
  // One letter for each column: 'l' or 'r', for the side that it is aligned to.
  explicit table(std::string alignment) : alignment_(std::move(alignment)) {}

  // May have fewer cells than there are columns.
  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }

  // A cell for each row.
  void add_column(char side, std::vector<std::string> cells);

  [[nodiscard]] const std::string& alignment() const noexcept { return alignment_; }
  [[nodiscard]] const std::vector<std::vector<std::string>>& rows() const noexcept { return rows_; }
  [[nodiscard]] std::string text(std::size_t indent = 0) const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace keyway
