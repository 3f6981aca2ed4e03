#include "keys/table_shape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <stdexcept>
#include <tuple>

#include "keys/field_names.hpp"
#include "keys/lines.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

using sampled_rows = std::span<const csv_row>;

constexpr std::size_t most_title_rows = 30;

bool is_filled(const csv_cell& cell) { return !trim(cell.text).empty(); }

bool has_digit(std::string_view text) {
  return text.find_first_of("0123456789") != std::string_view::npos;
}

// A date or a time counts as numeric too.
bool is_numeric(std::string_view text) {
  return has_digit(text) && text.find_first_not_of("0123456789 +-.,:/eETZ") == text.npos;
}

bool could_be_header(const csv_row& row) {
  return row.fault == nullptr && std::ranges::none_of(row.cells, [](const csv_cell& cell) {
           return is_numeric(cell.text) || cell.text.find_first_of("{\t") != cell.text.npos;
         });
}

std::vector<csv_row> sample_rows(std::string_view sample, const csv_dialect& dialect) {
  std::vector<csv_row> rows;
  csv_row row;
  for (csv_rows all(sample, dialect); rows.size() < 300 && all.next(row);) {
    if (!is_blank_row(row)) rows.push_back(row);
  }
  return rows;
}

std::size_t fitting(sampled_rows rows, const csv_row& first) {
  std::size_t needed = first.cells.size();
  while (needed > 2 && !is_filled(first.cells[needed - 1])) --needed;
  return static_cast<std::size_t>(std::ranges::count_if(rows, [&](const csv_row& row) {
    return row.fault == nullptr && fits_columns(row, needed, first.cells.size());
  }));
}

// Returns whether some column of `below` is of a kind that its cell in `row` is not.
bool stands_out(const csv_row& row, sampled_rows below, bool (*is_of_kind)(std::string_view)) {
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    if (!is_filled(row.cells[column]) || is_of_kind(row.cells[column].text)) continue;
    std::size_t filled = 0;
    std::size_t of_kind = 0;
    for (const csv_row& other : below) {
      if (column >= other.cells.size() || !is_filled(other.cells[column])) continue;
      ++filled;
      if (is_of_kind(other.cells[column].text)) ++of_kind;
    }
    if (filled > 0 && 10 * of_kind >= 9 * filled) return true;
  }
  return false;
}

bool has_known_name(const csv_row& row, const input_options& options) {
  const bool by_name = options.key_field && !parse_unsigned(*options.key_field);
  return std::ranges::any_of(row.cells, [&](const csv_cell& cell) {
    return by_name ? same_name(cell.text, *options.key_field)
                   : role_of(cell.text) == field_role::key && could_be_header(row);
  });
}

struct header_guess {
  std::size_t row = 0;
  header_proof proof = header_proof::none;
};

header_guess find_header(sampled_rows rows, const input_options& options, bool one_column) {
  const bool by_name = options.key_field && !parse_unsigned(*options.key_field);
  const std::size_t candidates =
      std::min(rows.size(), one_column && !by_name ? 1 : most_title_rows);
  for (std::size_t at = 0; at < candidates; ++at) {
    const bool is_wide_enough = one_column || rows[at].cells.size() > 1;
    if (is_wide_enough && has_known_name(rows[at], options) &&
        (at == 0 || 2 * fitting(rows.subspan(at), rows[at]) > rows.size() - at)) {
      return {.row = at, .proof = header_proof::known_name};
    }
  }
  // A title has fewer cells than the table, or leaves most of them empty.
  for (std::size_t at = 0; at < candidates; ++at) {
    const csv_row& row = rows[at];
    const auto filled = static_cast<std::size_t>(std::ranges::count_if(row.cells, is_filled));
    if (2 * filled <= row.cells.size() || 2 * fitting(rows.subspan(at), row) <= rows.size() - at ||
        (!one_column && row.cells.size() == 1)) {
      continue;
    }
    const bool names_a_field = std::ranges::any_of(
        row.cells, [](const csv_cell& cell) { return role_of(cell.text) != field_role::other; });
    const sampled_rows below = rows.subspan(at + 1);
    if (could_be_header(row) && (stands_out(row, below, is_numeric) ||
                                 stands_out(row, below, has_digit) || (names_a_field && at == 0))) {
      return {.row = at, .proof = header_proof::unlike_its_rows};
    }
    break;
  }
  return {};
}

std::size_t offset_in(std::string_view sample, const csv_row& row) {
  return static_cast<std::size_t>(row.text.data() - sample.data());
}

// `start` is where the user says that the header is, or else the first place where it can be.
table_shape shape_with(std::string_view sample, std::size_t start, const csv_dialect& dialect,
                       const input_options& options) {
  table_shape shape;
  shape.dialect = dialect;
  shape.data_start = start;
  const std::vector<csv_row> all = sample_rows(sample.substr(start), dialect);
  if (all.empty()) return shape;
  header_guess header;
  if (!options.header_line) header = find_header(all, options, dialect.separator == '\n');
  if (options.header_line > 0U) header.proof = header_proof::given;
  const sampled_rows rows = sampled_rows(all).subspan(header.row);
  const bool has_header = header.proof != header_proof::none;
  const csv_row& first = rows[0];
  shape.proof = header.proof;
  for (const csv_cell& cell : first.cells) {
    shape.first_row.emplace_back(trim(unescape(cell, dialect.quotes)));
  }
  if (has_header) {
    shape.header_text = first.text.substr(0, first.text.find_last_not_of("\r\n") + 1);
    shape.titles_end = offset_in(sample, first);
    shape.data_start = shape.titles_end + first.text.size();
  }
  shape.rows = rows.size();
  shape.fitting_rows = fitting(rows, first);
  const sampled_rows data = rows.subspan(has_header ? 1 : 0);
  shape.ends_in_numbers = std::ranges::all_of(
      data, [](const csv_row& row) { return parse_unsigned(row.cells.back().text).has_value(); });
  shape.may_have_units = has_header && data.size() > 2 && could_be_header(data[0]) &&
                         stands_out(data[0], data.subspan(1), is_numeric);
  return shape;
}

double fitting_share(const table_shape& shape) {
  return static_cast<double>(shape.fitting_rows) /
         static_cast<double>(std::max<std::size_t>(shape.rows, 1));
}

// Returns whether a space comes before every unquoted cell, except the first in each row.
bool is_spaced(std::string_view sample, const table_shape& shape) {
  if (shape.columns() < 2 || shape.dialect.separator == '\t') return false;
  csv_dialect spaced = shape.dialect;
  spaced.spaced = true;
  const std::vector<csv_row> rows =
      sample_rows(sample.substr(shape.has_header() ? shape.titles_end : shape.data_start), spaced);
  bool has_space = false;
  for (const csv_row& row : rows) {
    for (const csv_cell& cell : std::span(row.cells).subspan(1)) {
      const bool after_space = *(cell.text.data() - (cell.quoted ? 2 : 1)) == ' ';
      if (!after_space && !cell.quoted && !cell.text.empty()) return false;
      has_space = has_space || after_space;
    }
  }
  return has_space;
}

table_shape best_with(std::string_view sample, std::size_t start, char separator,
                      const input_options& options) {
  csv_dialect dialect{.separator = separator, .quotes = options.quotes.value_or(quoting::doubled)};
  if (options.separator && separator != '\n') dialect.more = options.separator->substr(1);
  table_shape best = shape_with(sample, start, dialect, options);
  if (!options.separator && is_spaced(sample, best)) {
    dialect.spaced = true;
    best = shape_with(sample, start, dialect, options);
  }
  if (options.quotes || best.fitting_rows == best.rows) return best;
  for (const quoting quotes : {quoting::backslash, quoting::none}) {
    // Only TSV is commonly written with no quoting. Elsewhere that would hide a broken quote.
    if (quotes == quoting::none && separator != '\t') continue;
    dialect.quotes = quotes;
    table_shape other = shape_with(sample, start, dialect, options);
    if (fitting_share(other) > fitting_share(best)) best = std::move(other);
  }
  return best;
}

std::size_t start_of_line(std::string_view sample, std::uint64_t line) {
  std::size_t start = 0;
  for (std::uint64_t at = 1; at < line && start < sample.size(); ++at) {
    start = next_line(sample, start);
  }
  if (line > 1 && start == sample.size()) {
    throw std::invalid_argument(
        fmt::format("--header: there is no line {} near the start: give the header's line", line));
  }
  return start;
}

}  // namespace

table_shape find_table_shape(std::string_view sample, const input_options& options, bool is_table) {
  std::size_t start = start_of_line(sample, options.header_line.value_or(0));
  std::string separators = "\t,;|";
  // Excel names the separator in a first line such as sep=;
  if (sample.starts_with("sep=") && sample.find_first_of("\r\n") == 5) {
    separators = sample.substr(4, 1);
    start = std::max(start, next_line(sample, 0));
  }
  if (options.format == input_format::tsv) separators = "\t";
  if (options.separator) separators = options.separator->substr(0, 1);

  const auto rank = [](const table_shape& shape) {
    // Commas inside the cells of a TSV may be just as regular as its tabs.
    return std::tuple(shape.proof == header_proof::known_name, fitting_share(shape),
                      shape.dialect.separator == '\t', shape.columns());
  };
  std::optional<table_shape> best;
  for (const char separator : separators) {
    if (sample.find(separator) == std::string_view::npos) continue;
    table_shape shape = best_with(sample, start, separator, options);
    const bool is_meant =
        options.separator || (is_table && shape.proof >= header_proof::known_name);
    if (shape.columns() < 2 || (!is_meant && fitting_share(shape) <= 0.5)) continue;
    if (!best || rank(shape) > rank(*best)) best = std::move(shape);
  }
  return best ? std::move(*best) : best_with(sample, start, '\n', options);
}

bool fits_columns(const csv_row& row, std::size_t needed, std::size_t columns) {
  if (row.cells.size() <= columns) return row.cells.size() >= needed;
  return std::ranges::none_of(std::span(row.cells).subspan(columns), is_filled);
}

bool is_blank_row(const csv_row& row) {
  // A lone "" is how a table of one column writes the empty key.
  return std::ranges::none_of(row.cells,
                              [](const csv_cell& cell) { return cell.quoted || is_filled(cell); });
}

}  // namespace keyway
