#include "keys/detect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "base/plain_text.hpp"
#include "base/unicode.hpp"
#include "keys/field_names.hpp"
#include "keys/file_kinds.hpp"
#include "keys/formats.hpp"
#include "keys/joined_keys.hpp"
#include "keys/lines.hpp"
#include "keys/row_source.hpp"
#include "keys/tool_messages.hpp"

namespace keyway {
namespace {

bool has_extension(std::string_view name, std::initializer_list<std::string_view> extensions) {
  const auto ends_in = [&](std::string_view end) {
    return name.size() > end.size() && same_name(name.substr(name.size() - end.size()), end);
  };
  for (const std::string_view packed : {".gz", ".zst", ".zstd"}) {
    if (ends_in(packed)) name.remove_suffix(packed.size());
  }
  return std::ranges::any_of(extensions, ends_in);
}

// psql, mysql, Spark's show() and Markdown draw such a line under a header.
bool is_rule_line(std::string_view line) {
  return line.find("\u2500\u2500\u2500") != std::string_view::npos ||
         (line.find("---") != std::string_view::npos &&
          line.find_first_not_of("-+|: ") == std::string_view::npos);
}

class form_finder {
 public:
  form_finder(std::string_view name, sampled_text& text, const input_options& options)
      : name_(name), text_(&text), sample_(text.whole_lines()), options_(&options) {
    for_each_line(sample_, [&](std::string_view line) {
      if (lines_.size() < 1000 && line.find_first_not_of(" \t\r") != std::string_view::npos &&
          !is_tool_message(line)) {
        lines_.push_back(line);
      }
    });
  }

  format_reader choose() {
    if (lines_.empty()) return nothing_to_go_by();
    return options_->format ? named(*options_->format) : detected();
  }

  std::size_t data_start = 0;  // The chosen format does not read the titles and header before it.
  std::vector<std::string> notes;

 private:
  [[nodiscard]] format_reader nothing_to_go_by() const {
    if (text_->rest && (options_->format.value_or(input_format::list) != input_format::list ||
                        has_table_flags())) {
      throw std::invalid_argument("it starts with 64 KiB of blank lines: remove them");
    }
    // An empty part of an export must not be refused for having no sizes.
    input_options plain = *options_;
    if (text_->start.empty()) plain.with_sizes = false;
    return key_list_format(plain);
  }

  format_reader named(input_format format) {
    if (format == input_format::csv || format == input_format::tsv) {
      return table(find_table_shape(sample_, *options_, true));
    }
    if (format == input_format::json) return json_format(*text_, lines_, *options_);
    if (has_table_flags()) {
      throw std::invalid_argument(
          fmt::format("--format {} has no columns: leave out --key-field, --count-field, "
                      "--size-field, --header and --quotes, or give --format csv",
                      input_format_names[static_cast<std::size_t>(format)]));
    }
    if (format == input_format::key_value) return key_value_format(*options_);
    if (format == input_format::length_key) return length_key_format(*options_);
    if (format == input_format::console) return console();
    if (format == input_format::dump_log) return dump_log_format(*options_);
    if (format == input_format::uniq_c) return uniq_format(*options_);
    return key_list_format(*options_);
  }

  format_reader detected() {
    if (has_extension(name_, {".json", ".jsonl", ".ndjson"}) || looks_like_json(sample_, lines_)) {
      return json_format(*text_, lines_, *options_);
    }
    if (!has_table_flags()) {
      if (std::ranges::any_of(lines_, is_dump_log_line)) return dump_log_format(*options_);
      const std::string separator = options_->separator.value_or(console_separator(lines_));
      const auto is_console = [&](std::string_view line) {
        return is_console_line(line, separator);
      };
      // Values with line breaks can leave most lines with no label.
      if (most_lines(is_console) || (is_console(lines_[0]) && !all_lines_have('\t')))
        return console();
      if (options_->separator) return separated_or_list();
      if (starts_with_length_keys(sample_)) {
        note_reading("a length, a space and a key");
        return length_key_format(*options_);
      }
      if (most_lines(is_uniq_line)) {
        note_reading("a count, a space and a key");
        return uniq_format(*options_);
      }
    }
    refuse_drawn_table();
    return separated_or_list();
  }

  format_reader console() {
    input_options options = *options_;
    if (!options.separator) options.separator = console_separator(lines_);
    if (!options_->separator && options.separator != "\t") {
      notes.push_back(fmt::format(
          "read \"{}\" as the console consumer's separator. A key that contains it is cut short, "
          "so "
          "export such keys with a tab. If each whole line is a key, give --format list",
          *options.separator));
    }
    return console_format(options, lines_);
  }

  format_reader key_and_value() {
    if (const auto doubt = leading_numbers_note(lines_, options_->separator.value_or("\t")))
      notes.insert(notes.begin(), *doubt);
    return key_value_format(*options_);
  }

  format_reader separated_or_list() {
    const bool is_requested = has_table_flags() || options_->separator;
    const bool is_named = has_extension(name_, {".csv", ".tsv"});
    const table_shape shape = find_table_shape(sample_, *options_, is_requested || is_named);
    const bool is_even = 10 * shape.fitting_rows >= 9 * shape.rows;
    const bool has_header =
        shape.columns() > 1 && (shape.proof == header_proof::known_name ||
                                (shape.has_header() && is_even && shape.rows > 2));
    // With no sign of a table, a separator is the one between a key and its value.
    const bool names_its_key = shape.has_header() && default_key_field(shape.first_row, *options_);
    if (options_->separator && !has_table_flags() && !is_named && !has_header && !names_its_key &&
        shape.columns() > 1 && !mostly_starts_with('"')) {
      return key_and_value();
    }
    if (is_requested || has_header) return table(shape);
    refuse_binary();

    const bool is_tabbed = shape.dialect.separator == '\t';
    // Quotes that a spreadsheet added are not part of the key, but quotes that a producer sent are.
    if (is_tabbed && shape.dialect.quotes == quoting::doubled && is_even && mostly_quoted()) {
      return table(shape);
    }
    if (has_json_values() ||
        (!is_named && all_lines_have('\t') && (!is_tabbed || shape.columns() == 2))) {
      note_reading("a key, a tab and a value");
      if (is_tabbed && shape.ends_in_numbers)
        notes.back() += ". If the value is a record count, give --count-field 2";
      return key_and_value();
    }
    if (is_named ? shape.columns() > 1 || shape.fitting_rows == shape.rows
                 : is_tabbed && all_lines_have('\t')) {
      return table(shape);
    }
    note_doubts_about_list(shape);
    return key_list_format(*options_);
  }

  format_reader table(const table_shape& shape) {
    if (shape.columns() == 0) {
      throw std::invalid_argument("the table starts with nothing but separators: check --header");
    }
    data_start = shape.data_start;
    if (shape.titles_end > 0 && !options_->header_line) {
      notes.push_back(
          fmt::format("read line {} as the header, and skipped the lines above it. To change that, "
                      "give --header LINE|none",
                      count_newlines(sample_.substr(0, shape.titles_end)) + 1));
    }
    return table_format(shape, *options_);
  }

  void note_doubts_about_list(const table_shape& shape) {
    const auto has_tab = [](std::string_view line) { return line.find('\t') != line.npos; };
    if (const auto joined = joined_keys_note(lines_))
      notes.push_back(*joined + ". To confirm whole lines, give --format list");
    // Values with line breaks leave many lines of a key and value dump with no tab.
    if (shape.columns() > 1 || sample_.find("\t{") != std::string_view::npos ||
        4 * static_cast<std::size_t>(std::ranges::count_if(lines_, has_tab)) > lines_.size()) {
      const char separator = shape.columns() > 1 ? shape.dialect.separator : '\t';
      notes.push_back(
          fmt::format("read each whole line as a key, although many lines contain {}. To read one "
                      "column, give --key-field N. To confirm whole lines, give --format list",
                      separator == '\t' ? "a tab" : fmt::format("'{}'", separator)));
    } else if (mostly_quoted()) {
      notes.emplace_back("read the quotes as part of each key. To remove them, give --format csv");
    }
    if (role_of(lines_[0]) == field_role::key) {
      notes.push_back(fmt::format("read \"{}\" as a key. If it is a header, give --header 1",
                                  lines_[0].substr(0, 40)));
    }
    if (lines_[0].starts_with("```")) {
      notes.emplace_back("read the code fence ``` as a key. If it is not a key, remove it");
    }
    if (!is_utf8(sample_) && sample_.find('\n') != std::string_view::npos) {
      notes.emplace_back(
          "hashed the keys byte for byte. Some are not in UTF-8. If your producers send UTF-8, "
          "convert the file with iconv");
    }
  }

  void refuse_drawn_table() const {
    for (std::size_t at = 0; at < std::min<std::size_t>(lines_.size(), 3); ++at) {
      const bool has_joints = lines_[at].find_first_not_of('-') != std::string_view::npos;
      const bool is_under_padding = at == 1 && lines_[0].starts_with(' ');
      if (!is_rule_line(lines_[at]) || !(has_joints || is_under_padding)) continue;
      throw std::invalid_argument(
          "this table was drawn for the screen, and its padding hides where each key ends: export "
          "it as CSV, or give --format list if each line is one key");
    }
  }

  void refuse_binary() const {
    const auto controls = static_cast<std::size_t>(std::ranges::count_if(
        sample_, [](char letter) { return static_cast<unsigned char>(letter) < '\t'; }));
    if (lines_.size() > 1 && controls > 16 + (sample_.size() / 50) &&
        sample_.find('\0') != std::string_view::npos) {
      throw std::invalid_argument(
          "this is binary data, so a newline may be part of a key: export the keys with kcat -f "
          "'%K %k\\n', or give --format list if each line is one key");
    }
  }

  [[nodiscard]] bool has_table_flags() const noexcept {
    return options_->key_field || options_->size_field || options_->header_line ||
           options_->quotes || (options_->count_field && options_->count_field != none_chosen);
  }

  template <class Test>
  [[nodiscard]] bool most_lines(Test test) const {
    return 2 * static_cast<std::size_t>(std::ranges::count_if(lines_, test)) > lines_.size();
  }

  [[nodiscard]] bool all_lines_have(char letter) const {
    return std::ranges::all_of(
        lines_, [&](std::string_view line) { return line.find(letter) != line.npos; });
  }

  [[nodiscard]] bool mostly_quoted() const {
    return most_lines([](std::string_view line) { return line[0] == '"' && line.back() == '"'; });
  }

  [[nodiscard]] bool mostly_starts_with(char letter) const {
    return most_lines([&](std::string_view line) { return line[0] == letter; });
  }

  [[nodiscard]] bool has_json_values() const {
    return most_lines([](std::string_view line) {
      const std::size_t tab = line.find('\t');
      return tab != std::string_view::npos && line.substr(tab + 1).starts_with('{');
    });
  }

  void note_reading(const char* parts) {
    notes.push_back(fmt::format(
        "read each line as {}. If each whole line is a key, give --format list", parts));
  }

  std::string_view name_;
  sampled_text* text_;
  std::string_view sample_;
  const input_options* options_;
  std::vector<std::string_view> lines_;  // These are the first lines that are not blank.
};

}  // namespace

std::unique_ptr<key_source> read_any_form(const std::string& name,
                                          std::unique_ptr<byte_source> file,
                                          const input_options& options) {
  sampled_text text = unpacked(std::move(file));
  refuse_foreign(text.start);
  const char* const guessed_encoding = unmarked_utf16(text.start);
  text = plain_text(std::move(text), guessed_encoding);
  const bool is_transposed = options.format.value_or(input_format::json) == input_format::json &&
                             transpose_json_columns(text);
  form_finder finder(name, text, options);
  if (is_transposed)
    finder.notes.emplace_back("read the JSON object as columns of a table, as pandas writes them");
  if (guessed_encoding != nullptr) {
    finder.notes.push_back(
        fmt::format("read the file as {}. This is a guess, because the file has no byte-order "
                    "mark. If the keys are binary, export them as hex and give --key-type hex",
                    guessed_encoding));
  }
  format_reader format = finder.choose();
  format->prepend_notes(finder.notes);
  const std::uint64_t lines_above = count_newlines(text.start.substr(0, finder.data_start));
  return row_source(name, prepend(text.start.substr(finder.data_start), std::move(text.rest)),
                    std::move(format), lines_above);
}

}  // namespace keyway
