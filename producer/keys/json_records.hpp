// Reads keys from JSON records.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "keys/field_names.hpp"
#include "keys/record_format.hpp"

namespace keyway {

enum class json_layout : std::uint8_t { lines, run, array };

struct json_paths : chosen_fields<std::string> {
  std::optional<std::string> key;  // It is unset if each record is itself a key.
  char opener;                     // Each record that has members starts with this.
  bool takes_key_hex;              // `scan` adds key_hex where "key" is not the exact bytes.
};

// Takes the next record or the array's closing bracket from `rest`. Returns an empty view if only
// spacing is left. Unless `is_all` is set, it leaves a record that may be incomplete.
[[nodiscard]] std::string_view take_json_record(std::string_view& rest, json_layout layout,
                                                bool is_all);

[[nodiscard]] std::unique_ptr<record_format> json_reader(const input_options& options,
                                                         form_habits habits, json_layout layout,
                                                         json_paths paths);

}  // namespace keyway
