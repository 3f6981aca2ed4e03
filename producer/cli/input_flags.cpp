#include "cli/input_flags.hpp"

#include <array>
#include <stdexcept>

#include "cli/values.hpp"
#include "keys/open.hpp"

namespace keyway {
namespace {

template <class Choice>
std::optional<Choice> input_choice(std::string_view flag, const std::optional<std::string>& text,
                                   std::span<const std::string_view> names) {
  if (!text) return std::nullopt;
  return static_cast<Choice>(parse_choice(flag, *text, names));
}

std::string parse_separator(const std::string& text) {
  const std::string separator = text == "tab" ? "\t" : from_escaped(text).value_or(text);
  if (!separator.empty() && separator[0] != '"' &&
      separator.find_first_of("\r\n") == std::string::npos)
    return separator;
  throw std::invalid_argument(
      "--separator: give tab, or any text that has no line end and does not start with a quote");
}

}  // namespace

argument input_flags::keys_argument() {
  return repeated(
      "KEYS", "", inputs_,
      "A file with a list of keys, a table or JSON, which may be compressed, or a folder of such "
      "files. Use - for standard "
      "input. To generate keys, give gen:zipf:keys=1e5,records=1e6,s=1.1,seed=1 or another "
      "generator: uniform, sequence, uuid or null");
}

std::vector<argument> input_flags::arguments() {
  return {
      single("--format", "FORM", format_,
             "list, csv, tsv, json, key-value, length-key, console, uniq-c or dump-log (default: "
             "detect)"),
      single("--key-field", "FIELD", verbatim_.key_field,
             "The key's column, by name or number, or its JSON path (default: key)"),
      single("--count-field", "FIELD|none", verbatim_.count_field,
             "The field with each row's number of records"),
      single("--size-field", "FIELD", verbatim_.size_field,
             "The field with the total size of each row's records, in bytes"),
      single("--key-type", "TYPE", key_type_,
             "How the producer serialises keys: string (default), int32, int64 or uuid. For raw "
             "bytes, use hex, base64, escaped or byte-list. For 1001.0 in place of 1001, use "
             "integer-text"),
      single("--key-member", "PATH", verbatim_.key_member,
             "Where each key is inside a JSON wrapper, such as payload"),
      single("--separator", "TEXT|tab", separator_, "The text between fields (default: detect)"),
      single("--quotes", "STYLE", quotes_,
             "How a quoted field escapes a quote: double or backslash. Use none if quotes are "
             "ordinary text"),
      single("--header", "LINE|none", header_,
             "The line number of a table's header (default: detect)"),
      single("--blank-lines", "skip|null|empty", blank_lines_,
             "Skip blank lines (default), or read them as null keys or as empty keys"),
      single("--blank-keys", "null|empty", blank_keys_,
             "Read a blank or missing key field as a null key or as an empty key"),
      single("--null-text", "TEXT|none", verbatim_.null_text,
             "The text that stands for a null key, such as NULL"),
      toggle("--skip-bad-rows", verbatim_.skip_bad_rows,
             "Skip malformed rows, and report how many there were")};
}

input_options input_flags::options() const {
  constexpr std::array<std::string_view, 3> quoting_names{"double", "backslash", "none"};
  constexpr std::array<std::string_view, 3> blank_line_names{"skip", "null", "empty"};
  constexpr std::array<std::string_view, 2> blank_key_names{"null", "empty"};
  input_options options = verbatim_;
  options.format = input_choice<input_format>("--format", format_, input_format_names);

  options.type = input_choice<key_type>("--key-type", key_type_, key_type_names);
  if (separator_) options.separator = parse_separator(*separator_);
  options.quotes = input_choice<quoting>("--quotes", quotes_, quoting_names);
  if (header_) {
    options.header_line = *header_ == none_chosen ? 0 : parse_number("--header", *header_, 1, 1000);
  }
  options.blanks = input_choice<blank_lines>("--blank-lines", blank_lines_, blank_line_names);
  options.blank_key = input_choice<blank_keys>("--blank-keys", blank_keys_, blank_key_names);

  return options;
}

std::unique_ptr<key_source> input_flags::open() const { return open_keys(inputs_, options()); }

}  // namespace keyway
