// Measures a live topic's figures from the partitions that its records are really on.
#pragma once

#include <memory>

#include "commands/plan/plan_row.hpp"
#include "findings/live_topic.hpp"
#include "findings/placed_sample.hpp"
#include "keys/key_source.hpp"

namespace keyway {

// `places` must outlive the result.
[[nodiscard]] std::unique_ptr<key_source> keys_in(const key_places& places, bool weighs_bytes);

// Fills in what the sample says of each partition.
void describe_partitions(const placed_sample& sample, bool weighs_bytes, live_topic& topic);

// Replaces the simulated placement of today's row with the real placement, and counts every other
// row's moves from it. A key that is on several partitions counts as moved. So do its records that
// are not on its new partition. The rows before `first_row` have been measured already.
void measure_rows(const placed_sample& sample, const stream_summary& stream,
                  std::span<plan_row> rows, std::size_t first_row);

}  // namespace keyway
