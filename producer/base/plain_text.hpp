#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/byte_source.hpp"

namespace keyway {

// A text, with its start in hand to tell its form by.
struct sampled_text {
  std::string start;
  std::unique_ptr<byte_source> rest;  // null if `start` is all of it

  // `start` without a last line that is cut short, unless that is the only one.
  [[nodiscard]] std::string_view whole_lines() const noexcept {
    const std::size_t end = rest ? start.rfind('\n') : std::string::npos;
    return std::string_view(start).substr(0, end == std::string::npos ? end : end + 1);
  }
};

// Undoes compression, UTF-16, a byte-order mark and CR line ends. Throws std::invalid_argument for
// a format that is known not to be text.
[[nodiscard]] sampled_text plain_text(std::unique_ptr<byte_source> file);

}  // namespace keyway
