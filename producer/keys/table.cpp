// Reads keys from the rows of a CSV or TSV table.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "keys/csv_column.hpp"
#include "keys/field_names.hpp"
#include "keys/formats.hpp"
#include "keys/lines.hpp"
#include "keys/plain_keys.hpp"
#include "keys/tool_messages.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

struct chosen_columns : chosen_fields<std::size_t> {
  std::size_t key = 0;
};

bool is_totals_label(std::string_view label) noexcept {
  return (label.ends_with('l') || label.ends_with('L')) &&
         (same_name(label, "total") || same_name(label, "grand total"));
}

class table_rows final : public record_format {
 public:
  table_rows(const input_options& options, form_habits habits, table_shape shape,
             const chosen_columns& columns)
      : record_format(options, std::move(habits)),
        shape_(std::move(shape)),
        columns_(columns),
        needed_(shape_.columns()) {
    const std::size_t last_used = std::max(
        {columns.key, columns.count.value_or(0), columns.size.value_or(0),
         columns.value.value_or(0), columns.partition.value_or(0), columns.time.value_or(0)});
    while (needed_ > last_used + 1 && shape_.first_row[needed_ - 1].empty()) --needed_;
    for (const char initial : " \ttTgG%P\xef" + shape_.header_text.substr(0, 1))
      doubted_initials_[static_cast<unsigned char>(initial)] = true;
  }

  [[nodiscard]] std::size_t whole_rows(std::string_view text) const override {
    return whole_csv_rows(text, shape_.dialect);
  }

 private:
  std::uint64_t read(std::string_view rows, row_sink& sink) override {
    csv_row row;
    row_fields fields;  // Every row sets the same fields, so they are not cleared each time.
    const bool takes_plain_rows = csv_column::can_read(shape_.dialect) &&
                                  plain_keys(options()).are_possible() && columns_.are_all_absent();
    std::uint64_t lines = 0;
    std::string_view uncounted = rows;
    for (csv_rows table(rows, shape_.dialect);;) {
      const std::string_view rest = table.rest();
      if (const std::uint64_t taken = takes_plain_rows ? take_plain_rows(table, sink) : 0) {
        lines += taken + count_newlines({uncounted.begin(), rest.begin()});
        uncounted = table.rest();
      }
      if (!table.next(row)) return lines + count_newlines(uncounted);
      if (row.fault != nullptr) {
        sink.reject(row.text, row.fault);
      } else if (holds_no_record(row)) {
        // Only a row with all its separators can be a record whose every field is null.
        if (row.cells.size() < needed_) continue;
        if (columns_.count) {
          sink.count(sighting::empty_counted_row);
        } else {
          sink.add_blank_line();
        }
      } else if (!fits_columns(row, needed_, shape_.columns())) {
        sink.reject(row.text,
                    fmt::format("the row has {}, but the table has {}: quote each field that "
                                "contains the separator, or check --separator and --header",
                                counted(row.cells.size(), "field"), shape_.columns()));
      } else if (may_be_doubted(row.text) && repeats_header(row.text)) {
        sink.count(sighting::repeated_header);
      } else {
        add(row, fields, sink);
      }
    }
  }

  // This is the fast path. It stops at the first row that may be more than a plain key among other
  // cells, and returns the number of rows that it took.
  KEYWAY_TUNED [[gnu::flatten]] std::uint64_t take_plain_rows(csv_rows& table,
                                                              row_sink& sink) const {
    const csv_column column(shape_.dialect, columns_.key, shape_.columns());
    const plain_keys plain(options());
    std::vector<key_view>& keys = sink.batch().keys;
    const std::size_t keys_before = keys.size();
    std::string_view rest = table.rest();
    while (true) {
      const auto [row, key, is_ascii] = column.in_first_row(rest);
      if (!plain.include(key) || key[0] == '\t' || (!is_ascii && !is_utf8(key))) break;
      if (may_be_doubted(row) && may_be_no_record(row)) break;
      keys.emplace_back(key);
      rest.remove_prefix(row.size());
    }
    table.skip(table.rest().size() - rest.size());
    return keys.size() - keys_before;
  }

  [[nodiscard, gnu::noinline]] bool may_be_no_record(std::string_view row) const {
    const auto ends_label = [&](char letter) {
      return letter == shape_.dialect.separator || letter == '\r' || letter == '\n';
    };
    return is_tool_message(row) || repeats_header(row) ||
           is_totals_label({row.begin(), std::ranges::find_if(row, ends_label)});
  }

  [[nodiscard]] bool holds_no_record(const csv_row& row) const {
    // In a table of one column, a row of spaces is a key.
    if (shape_.columns() == 1) return row.cells[0].text.empty() && !row.cells[0].quoted;
    const std::string_view key = row.cells[std::min(columns_.key, row.cells.size() - 1)].text;
    return (key.empty() || key[0] <= ' ') && is_blank_row(row);
  }

  [[nodiscard]] bool may_be_doubted(std::string_view row) const noexcept {
    return doubted_initials_[static_cast<unsigned char>(row[0])];
  }

  // The header repeats where the parts of an export were joined with cat. In a table of one column,
  // the same text may be a key.
  [[nodiscard, gnu::noinline]] bool repeats_header(std::string_view row) const {
    if (row.starts_with("\xef\xbb\xbf")) row.remove_prefix(3);
    const std::string& header = shape_.header_text;
    return shape_.columns() > 1 && !header.empty() && row.starts_with(header) &&
           row.find_first_not_of("\r\n", header.size()) == std::string_view::npos;
  }

  void add(const csv_row& row, row_fields& fields, row_sink& sink) const {
    const quoting quotes = shape_.dialect.quotes;
    const csv_cell& key = row.cells[columns_.key];
    fields.key = key.escaped ? sink.batch().keep(unescape(key, quotes)).text() : key.text;
    fields.state = key_state::text;
    if (key.text.empty()) fields.state = key.quoted ? key_state::quoted_blank : key_state::blank;
    if (columns_.count) fields.count = row.cells[*columns_.count].text;
    if (columns_.size) fields.size = row.cells[*columns_.size].text;
    if (columns_.partition) fields.partition = row.cells[*columns_.partition].text;
    if (columns_.time) fields.time = row.cells[*columns_.time].text;
    if (columns_.value) {
      const csv_cell& value = row.cells[*columns_.value];
      fields.value_size = value.escaped ? unescape(value, quotes).size() : value.text.size();
    }
    if (is_totals_label(row.cells[0].text)) sink.count(sighting::totals_row);
    sink.add(row.text, fields);
  }

  table_shape shape_;
  chosen_columns columns_;
  std::size_t needed_;
  // Only these bytes can start a row of totals, a tool's message or a repeat of the header.
  std::array<bool, 256> doubted_initials_{};
};

std::string columns_of(const table_shape& shape) {
  return fmt::format("{} {}",
                     !shape.has_header()
                         ? "no header was found (see --header), and the first row is"
                         : "the columns are",
                     listed_names(shape.first_row, true));
}

std::size_t named_column(const table_shape& shape, const char* flag, const std::string& name) {
  std::vector<std::size_t> exact;
  std::vector<std::size_t> alike;
  for (std::size_t at = 0; at < shape.columns() && shape.has_header(); ++at) {
    if (shape.first_row[at] == name) exact.push_back(at);
    if (same_name(shape.first_row[at], name)) alike.push_back(at);
  }
  if (exact.size() == 1) return exact[0];
  if (alike.size() == 1) return alike[0];
  const std::uint64_t number = parse_unsigned(name).value_or(0);
  if (number >= 1 && number <= shape.columns()) return number - 1;
  throw std::invalid_argument(
      fmt::format("{}: there is {} column \"{}\"; {}: give one by name or number", flag,
                  alike.empty() ? "no" : "more than one", name, columns_of(shape)));
}

std::size_t key_column(const table_shape& shape, const input_options& options,
                       std::vector<std::string>& notes) {
  if (options.key_field) return named_column(shape, "--key-field", *options.key_field);
  if (shape.columns() == 1) return 0;
  if (shape.has_header()) {
    if (const auto key = default_key_field(shape.first_row, options)) {
      if (!same_name(shape.first_row[*key], "key")) {
        notes.push_back(fmt::format(
            "read the keys from column \"{}\". To choose another column, give --key-field",
            shape.first_row[*key]));
      }
      return *key;
    }
  }
  if (shape.columns() == 2 && options.count_field && options.count_field != none_chosen) {
    return 1 - named_column(shape, "--count-field", *options.count_field);
  }
  throw std::invalid_argument(fmt::format(
      "cannot tell which column is the key; {}: give --key-field with a name or number{}, or "
      "--format list if each line is one key",
      columns_of(shape),
      shape.columns() == 2 && shape.ends_in_numbers ? " (and --count-field 2 for a table of counts)"
                                                    : ""));
}

chosen_columns choose_columns(const table_shape& shape, const input_options& options,
                              std::vector<std::string>& notes) {
  const std::size_t key = key_column(shape, options, notes);
  const std::span names(shape.first_row.data(), shape.has_header() ? shape.columns() : 0);
  const auto fields =
      choose_fields<std::size_t>(names, shape.first_row[key], options, notes,
                                 std::bind_front(named_column, shape), std::identity());
  if (!options.count_field && !fields.count && shape.columns() == 2 && key == 0 &&
      shape.ends_in_numbers &&
      (names.empty() || role_of(names[1]) == field_role::other ||
       role_of(names[1]) == field_role::value)) {
    notes.emplace_back(
        "read each row as one record. If column 2 is a record count, give --count-field 2");
  }
  if (options.with_sizes && !fields.size && !fields.value)
    throw no_sizes("a table with no column named value or payload");
  return {fields, key};
}

void note_guesses(const table_shape& shape, const input_options& options,
                  std::vector<std::string>& notes) {
  if (!shape.has_header() && !options.header_line) {
    notes.emplace_back("read the first row as data. If it is a header, give --header 1");
  }
  if (shape.proof == header_proof::unlike_its_rows) {
    notes.push_back(fmt::format(
        "read the row that starts \"{}\" as the header. If it is data, give --header none",
        shape.first_row[0].substr(0, 40)));
  }
  if (shape.may_have_units) {
    notes.emplace_back(
        "read the row below the header as data, although it has words where other rows have "
        "numbers. If it is a row of units, remove it");
  }
  if (shape.dialect.spaced) {
    notes.push_back(
        fmt::format("read the space after each '{0}' as part of the separator. If the space is "
                    "part of the key, give --separator '{0}'",
                    shape.dialect.separator));
  }
  if (!options.quotes && shape.dialect.quotes != quoting::doubled) {
    notes.push_back(fmt::format("read {}. To change that, give --quotes double|backslash|none",
                                shape.dialect.quotes == quoting::none
                                    ? "quotes as part of the text"
                                    : "\\\" as a quote inside a field"));
  }
}

}  // namespace

format_reader table_format(const table_shape& shape, const input_options& options) {
  // Databases write NULL and \N for a null value, but none writes null.
  form_habits habits{
      .form = shape.dialect.separator == '\t' ? input_format::tsv : input_format::csv,
      .key_place = {},
      .doubted_spellings = 2,
      .may_be_edited = true};
  const chosen_columns columns = choose_columns(shape, options, habits.notes);
  habits.key_place = fmt::format("each key in column {}", columns.key + 1);
  if (shape.has_header())
    habits.key_place += fmt::format(" (\"{:.40}\")", shape.first_row[columns.key]);
  note_guesses(shape, options, habits.notes);
  return std::make_unique<table_rows>(options, std::move(habits), shape, columns);
}

}  // namespace keyway
