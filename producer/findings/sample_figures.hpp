// Measures a live topic's load from the partitions that its records are really on.
#pragma once

#include <memory>

#include "findings/live_topic.hpp"
#include "findings/placed_sample.hpp"
#include "keys/key_source.hpp"

namespace keyway {

// `places` must outlive the result.
[[nodiscard]] std::unique_ptr<key_source> keys_in(const key_places& places, bool weighs_bytes);

// Fills in what the sample says of each partition.
void describe_partitions(const placed_sample& sample, bool weighs_bytes, live_topic& topic);

// Returns the places of the keys that should have a single partition today, sorted by key.
[[nodiscard]] std::vector<key_place> homes_in(const placed_sample& sample,
                                              const partitioner& today);

[[nodiscard]] placement real_placement(const key_places& places, std::span<const key_place> homes,
                                       const stream_summary& stream, partition_count count);

}  // namespace keyway
