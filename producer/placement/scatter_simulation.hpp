// Simulates the records that have no partition of their own, such as those with a null key.
#pragma once

#include <span>

#include "placement/partition_totals.hpp"

namespace keyway {

struct simulated_producers {
  std::uint32_t count = 1;
  bool know_sizes = false;
  std::uint64_t first_seed = 1;
};

// Sends the records through a fresh instance for each producer. Throws std::runtime_error if the
// partitioner fails any record.
void simulate(const partitioner& source, const simulated_producers& producers,
              std::span<const counted_key> loads, partition_totals& totals);

}  // namespace keyway
