// Converts bytes to and from hex and base64.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace keyway {

// A decoder returns none if the text is not in its encoding.
using bytes_or_none = std::optional<std::string>;

// The text may start with 0x, or with PostgreSQL's \x.
[[nodiscard]] bytes_or_none from_hex(std::string_view text);
[[nodiscard]] std::string to_hex(std::string_view bytes);

// Accepts the standard and the URL-safe alphabets, with or without padding. OpenSSL's decoder
// accepts only the standard alphabet with padding.
[[nodiscard]] bytes_or_none from_base64(std::string_view text);
[[nodiscard]] std::string to_base64(std::string_view bytes);

}  // namespace keyway
