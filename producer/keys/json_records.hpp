#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "base/plain_text.hpp"
#include "keys/input_options.hpp"
#include "keys/row_format.hpp"

namespace keyway {

// `lines` are the sample's first lines that are not blank.
[[nodiscard]] bool looks_like_json(std::string_view sample,
                                   std::span<const std::string_view> lines);

// JSON Lines, a run of indented values or one array, whose opening bracket it blanks in `text`.
// Throws std::invalid_argument, with the members' names, if one that is needed is absent.
[[nodiscard]] std::unique_ptr<row_format> json_format(sampled_text& text,
                                                      std::span<const std::string_view> lines,
                                                      const input_options& options);

}  // namespace keyway
