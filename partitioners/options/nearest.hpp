// Suggests the correct spelling of a mistyped name.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace keyway {

// Returns text such as "did you mean b? Choose from a, b, c". `names` must not be empty.
[[nodiscard]] std::string suggest(std::string_view typed, std::span<const std::string_view> names);

}  // namespace keyway
