// Finds the keys whose records are on several partitions, and so have no guaranteed order.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "findings/key_places.hpp"

namespace keyway {

struct split_key {
  std::string key;  // If the key has several schema ids, this has the lowest.
  std::uint64_t records = 0;
  std::vector<std::int32_t> partitions = {};
  std::vector<std::uint32_t> schema_ids = {};  // This is empty unless there are several.
  bool is_respelled = false;  // It is JSON whose members come in several orders or spacings.
};

// The key with the most records is first. A key in a schema registry's framing counts as one key,
// whatever its schema id. If all such keys have 8 bytes they may be Java longs, so they are merged
// only with `has_registry`. JSON keys count as one if they differ only in the order of their
// members.
[[nodiscard]] std::vector<split_key> find_split_keys(const key_index& keys,
                                                     std::span<const key_place> places,
                                                     bool has_registry);

}  // namespace keyway
