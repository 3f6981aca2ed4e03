// Splits separated text into rows and cells. Unlike CSV libraries, it keeps whether a cell was
// quoted, which is all that tells an empty key from a null one.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "keys/input_options.hpp"

namespace keyway {

struct csv_dialect {
  char separator = ',';  // a newline if there is one column
  quoting quotes = quoting::doubled;
  bool spaced = false;  // a space after a separator is part of it
};

struct csv_cell {
  std::string_view text;  // inside its quotes
  bool quoted = false;
  bool escaped = false;  // `text` needs unescape()
};

struct csv_row {
  std::string_view text;  // with its line end
  std::vector<csv_cell> cells;
  const char* fault = nullptr;  // the cause and the remedy, if its quotes are wrong
};

// Refills `row` from the start of `text`, which is not empty.
void split_row(std::string_view text, const csv_dialect& dialect, csv_row& row);

// The length of the rows in `text` that have their line end.
[[nodiscard]] std::size_t whole_csv_rows(std::string_view text, const csv_dialect& dialect);

[[nodiscard]] std::string unescape(const csv_cell& cell, quoting quotes);

}  // namespace keyway
