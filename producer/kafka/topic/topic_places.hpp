// Reads a topic's records to learn which partitions each key is on.
#pragma once

#include "base/progress.hpp"
#include "findings/key_places.hpp"
#include "kafka/topic/parallel_read.hpp"
#include "kafka/topic/sample.hpp"

namespace keyway {

// Adds the records in `ranges` to `places`, but not those with a timestamp before `since`. Returns
// false if retention deleted some before they were read, and throws std::runtime_error if some
// cannot be read for another reason.
bool read_places(const topic_access& topic, const std::vector<offset_range>& ranges,
                 read_options options, const progress_handler& on_progress, key_places& places,
                 std::int64_t since = INT64_MIN);

// Throws std::invalid_argument if `places`, which was read from `sample`, has no record. `purpose`
// is a verb, such as "audit".
void require_records(const key_places& places, const topic_access& topic,
                     const topic_sample& sample, std::string_view purpose);

}  // namespace keyway
