// Turns a text file into UTF-8, whichever way it was compressed or saved.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/byte_source.hpp"

namespace keyway {

// The start of the text has been read already, so that its format can be detected.
struct sampled_text {
  std::string start;
  std::unique_ptr<byte_source> rest;  // It is null if `start` is the whole text.

  // Returns `start` without an incomplete last line, unless that is its only line.
  [[nodiscard]] std::string_view whole_lines() const noexcept {
    const std::size_t end = rest ? start.rfind('\n') : std::string::npos;
    return std::string_view(start).substr(0, end == std::string::npos ? end : end + 1);
  }
};

// Decompresses the file if it is gzip or zstd. Throws std::invalid_argument if it is damaged.
[[nodiscard]] sampled_text unpacked(std::unique_ptr<byte_source> file);

// Returns the UTF-16 encoding that a byte-order mark at `start` names, or null.
[[nodiscard]] const char* marked_utf16(std::string_view start) noexcept;

// Converts UTF-16 to UTF-8 and CR line ends to LF, and removes a byte-order mark. `utf16` names the
// encoding of a text that has no mark.
[[nodiscard]] sampled_text plain_text(sampled_text text, const char* utf16 = nullptr);

}  // namespace keyway
