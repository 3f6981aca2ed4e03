// Lists the keys that a change moves, for --moved-keys.
#pragma once

#include <vector>

#include "commands/plan/decision.hpp"

namespace keyway {

struct moved_key {
  key_view key;  // This points into the plan.
  std::uint64_t records;
  relocation::step step;  // It ends at no_partition if the change scatters the key.
};

// Lists the busiest keys first. Keys must decide under both partitioners, and the plan must have
// kept every key. For a live topic, a key has an entry for each partition that it leaves.
[[nodiscard]] std::vector<moved_key> list_moved_keys(const decision& plan, const plan_row& change);

inline constexpr const char* moved_keys_heading =
    "key,old_partition,new_partition,records,key_hex\n";

// If a key is not printable, or a spreadsheet would run it as a formula, `key` is altered and
// `key_hex` has the exact bytes.
[[nodiscard]] std::string moved_key_line(const moved_key& moved);

}  // namespace keyway
