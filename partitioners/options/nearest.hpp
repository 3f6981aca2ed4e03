// Suggests the correct spelling of a mistyped name.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace keyway {

// Returns true if one or two slips turn `name` into `typed`.
[[nodiscard]] bool is_misspelling(std::string_view typed, std::string_view name);

// Returns text such as "did you mean b? Choose from a, b, c". `names` must not be empty.
[[nodiscard]] std::string suggest(std::string_view typed, std::span<const std::string_view> names);

}  // namespace keyway
