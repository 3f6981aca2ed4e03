// Notices lines that are read as keys, but look like a key joined to something else.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace keyway {

// Returns the length of the punctuation and spaces at the start of the text, which may be a
// separator. A quote or a bracket starts a value, and so ends it.
[[nodiscard]] std::size_t joint_size(std::string_view text) noexcept;

// `lines` are a plain list's first lines. Returns a note with the flags that split them.
[[nodiscard]] std::optional<std::string> joined_keys_note(std::span<const std::string_view> lines);

// Returns a note if the text before `separator` looks like a partition, an offset or a time.
[[nodiscard]] std::optional<std::string> leading_numbers_note(
    std::span<const std::string_view> lines, std::string_view separator);

}  // namespace keyway
