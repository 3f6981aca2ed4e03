#pragma once

#include "scan/bounds.hpp"

namespace keyway {

// The newest offsets of `whole`, which has one range for each partition: at most `most_offsets`,
// and about a gibibyte. All partitions start at one time, or a busy one would look like the rest.
[[nodiscard]] std::vector<offset_range> recent_sample(const topic_access& topic,
                                                      const std::vector<offset_range>& whole,
                                                      std::uint64_t most_offsets);

}  // namespace keyway
