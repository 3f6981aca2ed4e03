#pragma once

#include <vector>

#include "advice/plan_row.hpp"
#include "analysis/key_table.hpp"

namespace keyway {

struct moved_key {
  key_view key;  // in the table
  std::uint64_t records;
  relocation::step step;  // to no_partition if the key is scattered from then on
};

// The busiest first. Keys must decide under both partitioners, and the table must hold them all.
[[nodiscard]] std::vector<moved_key> list_moved_keys(const key_table& keys, const plan_row& today,
                                                     const plan_row& changed);

}  // namespace keyway
