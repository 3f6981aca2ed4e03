#pragma once

#include <span>
#include <string>
#include <string_view>

namespace keyway {

// The remedy for a mistyped name: "did you mean b? Choose from a, b, c". `names` is not empty.
[[nodiscard]] std::string suggest(std::string_view typed, std::span<const std::string_view> names);

}  // namespace keyway
