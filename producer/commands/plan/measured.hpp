// Counts a plan's moves from the partitions that a live topic's records are really on.
#pragma once

#include "commands/plan/plan_row.hpp"
#include "findings/sample_figures.hpp"

namespace keyway {

// Replaces the simulated placement of today's row with the real placement, and counts every other
// row's moves from it. A key that is on several partitions counts as moved. So do its records that
// are not on its new partition. The rows before `first_row` have been measured already.
void measure_rows(const placed_sample& sample, const stream_summary& stream,
                  std::span<plan_row> rows, std::size_t first_row);

}  // namespace keyway
