#pragma once

#include <cstdint>
#include <optional>

#include "keys/key_type.hpp"

namespace keyway {

enum class blank_lines : std::uint8_t { skip, null, empty };

// How to read key files. What is unset gets a default, and a note where the default matters.
struct input_options {
  std::optional<blank_lines> blanks;
  std::optional<key_type> type;
  bool with_sizes = false;  // if set, an input that has no sizes is refused
};

}  // namespace keyway
