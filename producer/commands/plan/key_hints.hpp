// Looks for signs that the keys in a file are not the bytes that the producer hashes.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "keys/key_type.hpp"
#include "placement/key_table.hpp"

namespace keyway {

struct key_hints {
  bool all_numeric = false;
  // Decoded keys are printed as JSON objects, or as Connect's Struct{...}.
  bool all_records = false;
  std::optional<key_type> encoding =
      {};  // The hottest keys look like bytes that are written this way.
  // These two keys differ only in ASCII case or in the spaces around them.
  std::optional<std::pair<std::string, std::string>> near_twins;
};

[[nodiscard]] key_hints hints_for(const key_table& keys, const stream_summary& stream,
                                  unsigned threads);

}  // namespace keyway
