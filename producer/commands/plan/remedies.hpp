// Finds `pin` and `spread` rules that relieve the hottest keys at today's partition count.
#pragma once

#include <string>
#include <vector>

#include "loader/partitioner.hpp"
#include "placement/placement.hpp"

namespace keyway {

struct remedy {
  std::string spec;  // This is today's spec with the rules added.
  double skew = 1;
  // Pinned keys change partition once. Spread keys lose their order permanently.
  std::uint64_t pinned_records = 0;
  std::uint64_t spread_records = 0;
  std::vector<std::string> spread_keys;
};

// Returns the best remedy with `pin` alone, and then the best with `spread` too. Each is left out
// unless it is clearly better than what precedes it. The search is greedy, so better rules may
// exist. The result is empty unless today's partitioner takes such rules and has none yet.
[[nodiscard]] std::vector<remedy> find_remedies(const partitioner& source,
                                                const stream_summary& stream,
                                                const placement& today);

}  // namespace keyway
