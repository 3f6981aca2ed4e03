#pragma once

#include "audit/key_places.hpp"
#include "growth/progress.hpp"
#include "scan/parallel_read.hpp"

namespace keyway {

// Adds the records in `ranges` to `seen`. Throws std::runtime_error if some cannot be read.
void read_places(const topic_access& topic, const std::vector<offset_range>& ranges,
                 read_options options, const progress_handler& on_progress, key_places& seen);

}  // namespace keyway
