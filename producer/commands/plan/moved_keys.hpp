#pragma once

#include <vector>

#include "commands/plan/measured.hpp"
#include "placement/key_table.hpp"

namespace keyway {

struct moved_key {
  key_view key;  // in the table or the sample
  std::uint64_t records;
  relocation::step step;  // to no_partition if the key is scattered from then on
};

// The busiest first. Keys must decide under both partitioners, and the table must hold them all.
[[nodiscard]] std::vector<moved_key> list_moved_keys(const key_table& keys, const plan_row& today,
                                                     const plan_row& changed);
// The same from where the keys really are, with an entry for each partition that a key leaves.
[[nodiscard]] std::vector<moved_key> list_moved_keys(const placed_sample& sample,
                                                     const plan_row& today,
                                                     const plan_row& changed);

}  // namespace keyway
