// Forms that put a number and a space before each key.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "keys/input_options.hpp"
#include "keys/row_format.hpp"

namespace keyway {

// kcat -f '%K %k\n': the key's length in bytes, or -1 for null. A key may hold any byte.
[[nodiscard]] bool starts_with_length_keys(std::string_view sample);
[[nodiscard]] std::unique_ptr<row_format> length_key_format(const input_options& options,
                                                            std::vector<std::string> notes);

// uniq -c: the key's records, padded with spaces on the left.
[[nodiscard]] bool is_uniq_line(std::string_view line);
[[nodiscard]] std::unique_ptr<row_format> uniq_format(const input_options& options,
                                                      std::vector<std::string> notes);

}  // namespace keyway
