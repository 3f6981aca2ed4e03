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

char parse_separator(const std::string& text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text.size() == 1 && text.find_first_of("\"\r\n") == std::string::npos) return text[0];
  throw std::invalid_argument("--separator: give tab, or one byte that is no quote or line end");
}

}  // namespace

argument input_flags::keys_argument() {
  return repeated("KEYS", "", inputs_,
                  "A list of keys, a table or JSON, perhaps compressed; - for standard input; or a "
                  "generator such as gen:zipf:keys=1e5,records=1e6,s=1.1,seed=1 (also uniform, "
                  "sequence, uuid, null)");
}

std::vector<argument> input_flags::arguments() {
  return {
      single("--format", "FORM", format_,
             "list, csv, tsv, json, key-value, length-key, console or uniq-c (default: detect)"),
      single("--key-field", "FIELD", key_field_,
             "The key's column, by name or number, or its JSON path (default: key)"),
      single("--count-field", "FIELD|none", count_field_, "How many records each row stands for"),
      single("--size-field", "FIELD", size_field_, "The bytes of all of a row's records"),
      single("--key-type", "TYPE", key_type_,
             "How the producer serialises keys: string (default), int32, int64 or uuid; or hex "
             "or base64 for raw bytes"),
      single("--separator", "CHAR|tab", separator_, "What is between fields (default: detect)"),
      single("--quotes", "STYLE", quotes_,
             "How a quoted field holds a quote: double or backslash; or none if quotes are text"),
      single("--header", "LINE|none", header_, "The line of a table's header (default: detect)"),
      single("--blank-lines", "skip|null|empty", blank_lines_,
             "What a blank line stands for: nothing (default), a null key or an empty key"),
      single("--blank-keys", "null|empty", blank_keys_,
             "What a blank or absent key field stands for"),
      single("--null-text", "TEXT|none", null_text_,
             "The text that stands for a null key, such as NULL"),
      toggle("--skip-bad-rows", skip_bad_rows_, "Count malformed rows and go on")};
}

input_options input_flags::options() const {
  constexpr std::array<std::string_view, 3> quoting_names{"double", "backslash", "none"};
  constexpr std::array<std::string_view, 3> blank_line_names{"skip", "null", "empty"};
  constexpr std::array<std::string_view, 2> blank_key_names{"null", "empty"};
  input_options options;
  options.format = input_choice<input_format>("--format", format_, input_format_names);
  options.key_field = key_field_;
  options.count_field = count_field_;
  options.size_field = size_field_;
  options.type = input_choice<key_type>("--key-type", key_type_, key_type_names);
  if (separator_) options.separator = parse_separator(*separator_);
  options.quotes = input_choice<quoting>("--quotes", quotes_, quoting_names);
  if (header_) {
    options.header_line = *header_ == none_chosen ? 0 : parse_number("--header", *header_, 1, 1000);
  }
  options.blanks = input_choice<blank_lines>("--blank-lines", blank_lines_, blank_line_names);
  options.blank_key = input_choice<blank_keys>("--blank-keys", blank_keys_, blank_key_names);
  options.null_text = null_text_;
  options.skip_bad_rows = skip_bad_rows_;
  return options;
}

std::unique_ptr<key_source> input_flags::open(bool with_sizes) const {
  input_options chosen = options();
  chosen.with_sizes = with_sizes;
  return open_keys(inputs_, chosen);
}

}  // namespace keyway
