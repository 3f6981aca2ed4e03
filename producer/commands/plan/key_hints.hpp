#pragma once

#include <optional>
#include <string>
#include <utility>

#include "placement/key_table.hpp"

namespace keyway {

// Signs that the keys in a file are not the bytes that the producer hashes.
struct key_hints {
  bool all_numeric = false;
  bool all_records = false;  // JSON objects, or Connect's Struct{...}, as decoded keys are printed
  // Two keys that differ only in ASCII case or in the spaces around them.
  std::optional<std::pair<std::string, std::string>> near_twins;
};

[[nodiscard]] key_hints hints_for(const key_table& keys);

}  // namespace keyway
