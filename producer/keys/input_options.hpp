// Holds the user's choices about how to read key files.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "keys/key_type.hpp"

namespace keyway {

enum class input_format : std::uint8_t {
  list,
  csv,
  tsv,
  json,
  key_value,
  length_key,
  console,
  uniq_c,
  dump_log
};
inline constexpr std::array<std::string_view, 9> input_format_names{
    "list", "csv", "tsv", "json", "key-value", "length-key", "console", "uniq-c", "dump-log"};

enum class blank_lines : std::uint8_t { skip, null, empty };
enum class blank_keys : std::uint8_t { null, empty };

// This says how a quote is written inside a quoted field. With `none`, quotes are ordinary text.
enum class quoting : std::uint8_t { doubled, backslash, none };

// This value of `count_field` or `null_text` turns the default off.
inline constexpr std::string_view none_chosen = "none";

// An option that is unset gets a default. The user gets a note if that default changed the result.
struct input_options {
  std::optional<input_format> format;
  // Each is a column's name, its number from 1, or a JSON path.
  std::optional<std::string> key_field;
  std::optional<std::string> count_field;
  std::optional<std::string> size_field;
  std::optional<std::string> partition_field;
  std::optional<std::string> time_field;
  std::optional<std::string> separator;  // It is never empty.
  std::optional<quoting> quotes;
  std::optional<std::uint64_t> header_line;  // Lines count from 1, and 0 means no header.
  std::optional<blank_lines> blanks;
  std::optional<blank_keys> blank_key;
  std::optional<std::string> null_text;
  std::optional<std::string> key_member;
  std::optional<key_type> type;
  bool skip_bad_rows = false;
  bool with_sizes = false;  // If it is set, an input that has no sizes is refused.
  // Keys may then point into the file itself, and be wrong if it is cut short meanwhile. So set it
  // only if nothing is done with them until key_source::finish() has passed.
  bool may_borrow = false;
  // If it is set, each row's partition is read, and must be less than this count.
  std::optional<std::int32_t> places_below;
};

}  // namespace keyway
