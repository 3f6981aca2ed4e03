// Finds one column's cell in a row that has no quotes, without splitting the other cells. Use it
// only if `uses_vectors` is true.
#pragma once

#include <bit>
#include <string_view>

#include "base/wide_bytes.hpp"
#include "keys/csv.hpp"

namespace keyway {

class csv_column {
 public:
  struct found_cell {
    std::string_view row;  // It includes the line end, and is empty if the row needs csv_rows.
    std::string_view text;
    bool is_ascii = true;
  };

  [[nodiscard]] static bool can_read(const csv_dialect& dialect) noexcept {
    return uses_vectors && !dialect.spaced && dialect.more.empty();
  }

  csv_column(const csv_dialect& dialect, std::size_t column, std::size_t columns) noexcept
      : separator_(dialect.separator),
        quote_(dialect.quotes == quoting::none ? '\n' : '"'),
        column_(column),
        columns_(columns) {}

  // It declines a row that has a quote or the wrong number of cells, or is near the text's end.
  KEYWAY_TUNED [[nodiscard]] found_cell in_first_row(std::string_view text) const noexcept {
    const char* start = text.data();
    const char* end = start;
    std::size_t cells = 0;
    std::uint64_t not_ascii = 0;
    for (std::size_t at = 0; at + mask_bytes <= text.size(); at += mask_bytes) {
      const char* const block = text.data() + at;
      const wide::bytes front = wide::at(block);
      const wide::bytes back = wide::at(block + wide::size);
      const std::uint64_t stops = wide::mask((front == '\n') | (front == wide::all(quote_)),
                                             (back == '\n') | (back == wide::all(quote_)));
      const std::uint64_t in_row = stops ^ (stops - 1);
      const std::uint64_t ends =
          (stops | wide::mask(front == wide::all(separator_), back == wide::all(separator_))) &
          in_row;
      const auto count = static_cast<std::size_t>(std::popcount(ends));
      if (const std::size_t before = column_ - 1 - cells; before < count)
        start = block + wide::first_bit(wide::without_first(ends, before)) + 1;
      if (const std::size_t before = column_ - cells; before < count)
        end = block + wide::first_bit(wide::without_first(ends, before));
      cells += count;
      not_ascii |= wide::mask(front, back) & in_row;
      if (stops == 0) continue;
      const char* const stop = block + wide::first_bit(stops);
      if (*stop != '\n' || cells != columns_) break;
      if (end == stop && end > start && end[-1] == '\r') --end;
      return {.row = {text.begin(), stop + 1}, .text = {start, end}, .is_ascii = not_ascii == 0};
    }
    return {};
  }

 private:
  char separator_;
  char quote_;
  std::size_t column_;
  std::size_t columns_;
};

}  // namespace keyway
