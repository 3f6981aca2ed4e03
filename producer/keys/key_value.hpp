// Forms that print a key, a separator and the value, with no quoting.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "keys/input_options.hpp"
#include "keys/row_format.hpp"

namespace keyway {

// kcat -K: the key ends at the line's first separator.
[[nodiscard]] std::unique_ptr<row_format> key_value_format(const input_options& options,
                                                           std::vector<std::string> notes);

// kafka-console-consumer: the same, after fields such as "Offset:7" and perhaps the headers.
// Throws std::invalid_argument if `sample` seems to have been printed without keys.
[[nodiscard]] bool is_console_line(std::string_view line, const input_options& options);
[[nodiscard]] std::unique_ptr<row_format> console_format(const input_options& options,
                                                         std::span<const std::string_view> sample);

}  // namespace keyway
