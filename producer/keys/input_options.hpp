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
  uniq_c
};
inline constexpr std::array<std::string_view, 8> input_format_names{
    "list", "csv", "tsv", "json", "key-value", "length-key", "console", "uniq-c"};

enum class blank_lines : std::uint8_t { skip, null, empty };
enum class blank_keys : std::uint8_t { null, empty };

// How a quoted field holds a quote. With `none`, quotes are text like any other.
enum class quoting : std::uint8_t { doubled, backslash, none };

// As a value of `count_field` or `null_text`, it turns the default off.
inline constexpr std::string_view none_chosen = "none";

// How to read key files. What is unset gets a default, and a note where the default matters.
struct input_options {
  std::optional<input_format> format;
  // Each is a column's name, its number from 1, or a JSON path.
  std::optional<std::string> key_field;
  std::optional<std::string> count_field;
  std::optional<std::string> size_field;
  std::optional<std::string> partition_field;
  std::optional<std::string> time_field;
  std::optional<char> separator;
  std::optional<quoting> quotes;
  std::optional<std::uint64_t> header_line;  // from 1; 0 if there is no header
  std::optional<blank_lines> blanks;
  std::optional<blank_keys> blank_key;
  std::optional<std::string> null_text;
  std::optional<key_type> type;
  bool skip_bad_rows = false;
  bool with_sizes = false;  // if set, an input that has no sizes is refused
  // If set, each row's partition is read, and must be below it.
  std::optional<std::int32_t> places_below;
};

}  // namespace keyway
