// Looks for signs that the keys in a file are not the bytes that the producer hashes.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "placement/key_table.hpp"

namespace keyway {

struct key_hints {
  bool all_numeric = false;
  // Decoded keys are printed as JSON objects, or as Connect's Struct{...}.
  bool all_records = false;
  // These two keys differ only in ASCII case or in the spaces around them.
  std::optional<std::pair<std::string, std::string>> near_twins;
};

[[nodiscard]] key_hints hints_for(const key_table& keys);

}  // namespace keyway
