#pragma once

#include "growth/growing_topic.hpp"

namespace keyway {

// The ends of the first `partitions`, less the transaction markers that they end in. A program
// that keeps committing its last record's offset would never pass those.
[[nodiscard]] std::vector<std::int64_t> find_barrier(growing_topic& topic, std::int32_t partitions);

}  // namespace keyway
