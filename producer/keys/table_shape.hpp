// Works out a table's separator, quoting and header from a sample of its text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "keys/csv.hpp"
#include "keys/input_options.hpp"

namespace keyway {

// The evidence for a header is listed from weakest to strongest.
enum class header_proof : std::uint8_t {
  none,
  unlike_its_rows,  // The row has words above columns of numbers.
  known_name,       // The row has the name that the user gave, or a name like "key".
  given
};

// This is the best reading of a sample as a table. The sample may not be a table at all.
struct table_shape {
  csv_dialect dialect;
  header_proof proof = header_proof::none;
  std::vector<std::string> first_row;  // It is the trimmed header, or else the first row of data.
  std::string header_text;             // It is as written, without its line end.
  std::size_t titles_end = 0;          // The header starts at this offset.
  std::size_t data_start = 0;
  std::size_t rows = 0;  // It counts the sampled rows from `first_row` on.
  std::size_t fitting_rows = 0;
  bool ends_in_numbers = false;  // The last column holds only whole numbers.
  bool may_have_units = false;   // The first row of data has words above numbers.

  [[nodiscard]] std::size_t columns() const noexcept { return first_row.size(); }
  [[nodiscard]] bool has_header() const noexcept { return proof != header_proof::none; }
};

// Tries each usual separator and quoting that `options` leave open. `is_table` means that the user
// or the file's name says so. A sample that no separator splits evenly has one column.
[[nodiscard]] table_shape find_table_shape(std::string_view sample, const input_options& options,
                                           bool is_table);

// Returns whether a row has the first `needed` cells, and no text beyond `columns` cells.
[[nodiscard]] bool fits_columns(const csv_row& row, std::size_t needed, std::size_t columns);

// Returns whether the row holds nothing but separators and spaces.
[[nodiscard]] bool is_blank_row(const csv_row& row);

}  // namespace keyway
