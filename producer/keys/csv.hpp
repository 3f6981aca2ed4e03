// Splits separated text into rows and cells. Unlike CSV libraries, it records whether a cell was
// quoted, because only the quotes distinguish an empty key from a null key.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/byte_masks.hpp"
#include "keys/input_options.hpp"

namespace keyway {

struct csv_dialect {
  char separator = ',';  // It is a newline if there is only one column.
  quoting quotes = quoting::doubled;
  bool spaced = false;    // A space after a separator is part of the separator.
  std::string more = {};  // A longer separator goes on with this text.
};

struct csv_cell {
  std::string_view text;  // The text excludes the cell's quotes.
  bool quoted = false;
  bool escaped = false;  // The text needs unescape().
};

struct csv_row {
  std::string_view text;  // The text includes the line end.
  bool has_line_end = false;
  std::vector<csv_cell> cells;
  const char* fault = nullptr;  // It gives the cause and the remedy if the quotes are wrong.
};

// Splits one row after another.
class csv_rows {
 public:
  // The text and the dialect must outlive it.
  csv_rows(std::string_view text, const csv_dialect& dialect) noexcept;

  // Refills `row`, or returns false at the text's end.
  bool next(csv_row& row);

  // Returns the rows that are not yet split.
  [[nodiscard]] std::string_view rest() const noexcept { return text_.substr(at_); }
  // `size` is the length of some whole rows at the start of rest().
  void skip(std::size_t size) noexcept { at_ += size; }

 private:
  // This is the fast path. It returns false if the row has a quote, or no line end.
  bool split_plain(csv_row& row) const;
  void split_any(csv_row& row);

  std::string_view text_;
  const csv_dialect* dialect_;
  byte_finder cell_ends_;
  byte_finder quotes_;
  std::size_t at_ = 0;
};

// Returns the length of the rows in `text` that are complete with their line end.
[[nodiscard]] std::size_t whole_csv_rows(std::string_view text, const csv_dialect& dialect);

[[nodiscard]] std::string unescape(const csv_cell& cell, quoting quotes);

}  // namespace keyway
