// Recognises each format of key file, and makes its reader.
#pragma once

#include <memory>
#include <span>

#include "base/plain_text.hpp"
#include "keys/record_format.hpp"
#include "keys/table_shape.hpp"

namespace keyway {

// A function that makes a reader throws std::invalid_argument if the input lacks a field that the
// options need, or if the key's field cannot be chosen safely.
using format_reader = std::unique_ptr<record_format>;

// These are the first lines of an input that are not blank.
using sample_lines = std::span<const std::string_view>;

// A list has one key on each line, byte for byte.
[[nodiscard]] format_reader key_list_format(const input_options& options);

// kcat -K prints a key, a separator and a value, with no quoting.
[[nodiscard]] format_reader key_value_format(const input_options& options);

// kafka-console-consumer prints labels such as "Offset:7", perhaps the headers, a key and a value.
[[nodiscard]] bool is_console_line(std::string_view line, std::string_view separator);
// Returns the text that follows the first label in most lines, or else a tab.
[[nodiscard]] std::string console_separator(sample_lines sample);
[[nodiscard]] format_reader console_format(const input_options& options, sample_lines sample);

// kcat -f '%K %k\n' prints the key's length in bytes, or -1 for null. The key may hold any byte.
[[nodiscard]] bool starts_with_length_keys(std::string_view sample);
[[nodiscard]] format_reader length_key_format(const input_options& options);

// uniq -c prints the key's record count, padded with spaces on the left, and then the key.
[[nodiscard]] bool is_uniq_line(std::string_view line);
[[nodiscard]] format_reader uniq_format(const input_options& options);

// kafka-dump-log prints a line for each batch and, with --print-data-log, for each record.
[[nodiscard]] bool is_dump_log_line(std::string_view line);
[[nodiscard]] format_reader dump_log_format(const input_options& options);

// JSON comes as JSON Lines, as a run of indented values, or as one array. json_format() replaces an
// array's opening bracket in `text` with a space.
[[nodiscard]] bool looks_like_json(std::string_view sample, sample_lines lines);
[[nodiscard]] format_reader json_format(sampled_text& text, sample_lines lines,
                                        const input_options& options);

// pandas' plain to_json() writes an object of columns, each with a member for each row. This turns
// such a text into JSON Lines, and returns whether it did.
bool transpose_json_columns(sampled_text& text);

// This reader takes the rows below the table's header.
[[nodiscard]] format_reader table_format(const table_shape& shape, const input_options& options);

}  // namespace keyway
