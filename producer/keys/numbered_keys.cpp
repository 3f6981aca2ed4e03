// Reads the formats that put a number and a space before each key.
#include "keys/formats.hpp"
#include "keys/lines.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

struct length_row {
  std::size_t size = 0;  // It includes the line end. A malformed row is one line.
  std::optional<row_fields> fields = std::nullopt;
  bool may_go_on = false;  // More text could change how the row is read.
};

// `text` must not be empty.
length_row first_length_row(std::string_view text) {
  const std::size_t line_size = next_line(text, 0);
  std::size_t digits = 0;
  while (digits < line_size && text[digits] > ' ') ++digits;
  const bool is_null = text.substr(0, digits) == "-1";
  const auto length = is_null ? 0 : parse_unsigned(text.substr(0, digits));
  const length_row malformed{.size = line_size, .may_go_on = text[line_size - 1] != '\n'};
  if (!length || *length > 3 * max_key_size) return malformed;

  // Editors strip the space from the end of "0 ", and kcat -Z adds NULL.
  const bool has_space = text.substr(digits).starts_with(' ');
  if (!has_space && *length > 0) return malformed;
  const std::size_t start = digits + (has_space ? 1 : 0);
  std::size_t end = start + *length;
  if (end > text.size()) return {.size = line_size, .may_go_on = true};
  const row_fields fields{.key = text.substr(start, *length),
                          .state = is_null ? key_state::null : key_state::text};
  if (*length == 0 && text.substr(end).starts_with("NULL")) end += 4;
  if (text.substr(end).starts_with('\r')) ++end;
  if (end == text.size()) return {.size = end, .fields = fields, .may_go_on = true};
  return text[end] == '\n' ? length_row{.size = end + 1, .fields = fields} : malformed;
}

class length_keys final : public record_format {
 public:
  using record_format::record_format;

  [[nodiscard]] std::size_t whole_rows(std::string_view text) const override {
    std::size_t whole = 0;
    while (whole < text.size()) {
      const length_row row = first_length_row(text.substr(whole));
      if (row.may_go_on) break;
      whole += row.size;
    }
    return whole;
  }

 private:
  std::uint64_t read(std::string_view rows, row_sink& sink) override {
    for (std::string_view rest = rows; !rest.empty();) {
      const length_row row = first_length_row(rest);
      const std::string_view text = rest.substr(0, row.size);
      if (row.fields) {
        sink.add(text, *row.fields);
      } else if (text.find_first_not_of(" \t\r\n") != std::string_view::npos) {
        sink.reject(text,
                    "the line is not a length, a space and a key of that many bytes: export it "
                    "again with kcat -f '%K %k\\n', or change --format");
      }
      rest.remove_prefix(row.size);
    }
    return count_newlines(rows);
  }
};

std::optional<row_fields> uniq_fields(std::string_view line) {
  const std::size_t start = std::min(line.find_first_not_of(' '), line.size());
  const std::size_t end = std::min(line.find(' ', start), line.size());
  const std::string_view count = line.substr(start, end - start);
  if (!parse_unsigned(count)) return std::nullopt;
  const std::string_view key = line.substr(std::min(end + 1, line.size()));
  return row_fields{
      .key = key, .state = key.empty() ? key_state::blank : key_state::text, .count = count};
}

class uniq_counts final : public record_format {
 public:
  using record_format::record_format;

 private:
  std::uint64_t read(std::string_view rows, row_sink& sink) override {
    for_each_line(rows, [&](std::string_view line) {
      if (const auto fields = uniq_fields(line)) {
        sink.add(line, *fields);
      } else if (!trim(line).empty()) {
        sink.reject(line,
                    "the line is not a count, a space and a key: correct it, or change --format");
      }
    });
    return count_newlines(rows);
  }
};

}  // namespace

bool starts_with_length_keys(std::string_view sample) {
  std::size_t good = 0;
  std::size_t bad = 0;
  while (!sample.empty() && good + bad < 1000) {
    const length_row row = first_length_row(sample);
    const std::string_view text = sample.substr(0, row.size);
    // A bare 0 or -1 is as likely to be a key.
    if (row.fields && text.find(' ') != std::string_view::npos) ++good;
    if (!row.fields && text.find_first_not_of(" \t\r\n") != std::string_view::npos) ++bad;
    sample.remove_prefix(row.size);
  }
  return good > 2 * bad;
}

format_reader length_key_format(const input_options& options) {
  if (options.with_sizes) throw no_sizes("a list of lengths and keys");
  return std::make_unique<length_keys>(
      options,
      form_habits{.form = input_format::length_key, .key_place = "each key after its length"});
}

bool is_uniq_line(std::string_view line) {
  const auto fields = uniq_fields(line);
  if (!fields || !fields->count) return false;
  // The count ends in column 7, or 4 on BSD, unless it is wider than that.
  const auto end = static_cast<std::size_t>(fields->count->end() - line.begin());
  return end < line.size() && line.starts_with(' ') && (end == 7 || end == 4);
}

format_reader uniq_format(const input_options& options) {
  if (options.with_sizes) throw no_sizes("the output of uniq -c");
  return std::make_unique<uniq_counts>(options,
                                       form_habits{.form = input_format::uniq_c,
                                                   .key_place = "each key after its record count",
                                                   .doubted_spellings = null_spellings.size()});
}

}  // namespace keyway
