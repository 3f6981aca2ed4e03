// Converts bytes to and from hex, base64 and backslash escapes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace keyway {

// A decoder returns none if the text is not in its encoding.
using bytes_or_none = std::optional<std::string>;

// The text may start with 0x or with PostgreSQL's \x, or be in SQL's X'...'.
[[nodiscard]] bytes_or_none from_hex(std::string_view text);
[[nodiscard]] std::string to_hex(std::string_view bytes);

// Accepts the standard and the URL-safe alphabets, with or without padding. OpenSSL's decoder
// accepts only the standard alphabet with padding.
[[nodiscard]] bytes_or_none from_base64(std::string_view text);
[[nodiscard]] std::string to_base64(std::string_view bytes);

// Accepts \xNN, three octal digits, \t, \n, \r and escaped punctuation, as Python, DuckDB,
// PostgreSQL and Kafka's BytesDeserializer write them. The text may be in Python's b'...'.
[[nodiscard]] bytes_or_none from_escaped(std::string_view text);

}  // namespace keyway
