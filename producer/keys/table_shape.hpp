#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "keys/csv.hpp"
#include "keys/input_options.hpp"

namespace keyway {

// How sure the header is, from least to most.
enum class header_proof : std::uint8_t {
  none,
  unlike_its_rows,  // words above numbers
  known_name,       // it has the name that the user gave, or one like "key"
  given
};

// How a sample reads best as a table, which says nothing of whether it is one.
struct table_shape {
  csv_dialect dialect;
  header_proof proof = header_proof::none;
  std::vector<std::string> first_row;  // the header, trimmed, or else the first row of data
  std::string header_text;             // as written, without its line end
  std::size_t titles_end = 0;          // the bytes above the header
  std::size_t data_start = 0;
  std::size_t rows = 0;  // sampled, from `first_row` on
  std::size_t fitting_rows = 0;
  bool ends_in_numbers = false;  // the last column holds whole numbers only
  bool may_have_units = false;   // the first row of data has words where the others have numbers

  [[nodiscard]] std::size_t columns() const noexcept { return first_row.size(); }
};

// Where `options` leave a choice, tries each usual one. `is_table` if the user or the file's name
// says that it is one. A sample that no separator splits evenly has one column.
[[nodiscard]] table_shape find_table_shape(std::string_view sample, const input_options& options,
                                           bool is_table);

// Whether a row has the first `needed` of `columns` cells, and nothing beyond those.
[[nodiscard]] bool fits_columns(const csv_row& row, std::size_t needed, std::size_t columns);

// Whether it holds nothing but separators and spaces.
[[nodiscard]] bool is_blank_row(const csv_row& row);

}  // namespace keyway
