#pragma once

#include <span>

#include "analysis/key_table.hpp"
#include "analysis/placement.hpp"
#include "loader/partitioner.hpp"

namespace keyway {

// Plans for a partitioner whose keys decide, or that ignores them: it is asked once for each
// distinct key and count, and records with no partition of their own are simulated.
// Throws std::runtime_error if the partitioner fails any record.
[[nodiscard]] scenario tally_keys(const partitioner& source,
                                  std::span<const partition_count> counts, const key_table& keys,
                                  const stream_summary& stream, unsigned threads);

}  // namespace keyway
