#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "findings/key_places.hpp"

namespace keyway {

// A key whose records are on several partitions, and so have no order.
struct split_key {
  std::string key;  // under its lowest schema id, if it has several
  std::uint64_t records = 0;
  std::vector<std::int32_t> partitions = {};
  std::vector<std::uint32_t> schema_ids = {};  // empty unless there are several
};

// The one with the most records first. A key in a schema registry's framing counts as one under all
// its schema ids. Keys that all have 8 bytes may be Java longs, so for those that takes
// `has_registry`.
[[nodiscard]] std::vector<split_key> find_split_keys(const key_index& keys,
                                                     std::span<const key_place> places,
                                                     bool has_registry);

}  // namespace keyway
