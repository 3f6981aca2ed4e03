#pragma once

#include <span>
#include <vector>

#include "loader/partitioner.hpp"

namespace keyway {

// Nanoseconds per key for each partitioner, on numeric keys of about ten bytes. They take turns,
// and each keeps its best round, so that other load on the machine cancels out.
[[nodiscard]] std::vector<double> nanoseconds_per_key(std::span<const partitioner> subjects,
                                                      partition_count count);

}  // namespace keyway
