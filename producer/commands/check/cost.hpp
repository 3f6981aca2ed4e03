// Times partitioners for `keyway check`.
#pragma once

#include <span>
#include <vector>

#include "loader/partitioner.hpp"

namespace keyway {

// Returns each partitioner's nanoseconds per key, on numeric keys of about ten bytes. The
// partitioners take turns and only the best round counts, so that other load on the machine cancels
// out.
[[nodiscard]] std::vector<double> nanoseconds_per_key(std::span<const partitioner> subjects,
                                                      partition_count count);

}  // namespace keyway
