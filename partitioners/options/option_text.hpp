// Parses the small pieces of text inside an option's value.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace keyway {

// Accepts only digits, with no sign and no spaces.
[[nodiscard]] std::optional<std::uint64_t> parse_unsigned(std::string_view digits,
                                                          int base = 10) noexcept;

// Keeps empty pieces.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

// Removes the spaces and tabs at both ends.
[[nodiscard]] std::string_view trim(std::string_view text) noexcept;

// Applies Kafka's rule: 1 to 249 ASCII letters, digits, '.', '_' and '-', but not "." or "..".
[[nodiscard]] bool is_topic_name(std::string_view text) noexcept;

// Replaces each %XX by its byte. Throws on any other use of '%'.
[[nodiscard]] std::string percent_decode(std::string_view text);

}  // namespace keyway
