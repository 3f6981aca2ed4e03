// Chooses the slots that a growth moves, so that the busiest partition is as light as possible, and
// then the next busiest. docs/balancing.md explains the method.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "strategies/steps.hpp"

namespace keyway {

struct fit_problem {
  // The fit sees each old partition as `cells_each` equal runs of slots. `cells` has their loads, a
  // partition at a time.
  std::span<const std::uint64_t> cells;
  std::uint32_t cells_each = 0;
  // This is the load that no step can move, such as pinned keys, for each old and new partition.
  std::vector<double> fixed;
  std::vector<std::int32_t> open;  // These are the new partitions that may be given slots.
  std::vector<double> unseen;      // This is each old partition's share of all possible keys.
  double most_unseen = 1;          // No new partition may get a larger share.
  std::size_t most_moves = 0;

  [[nodiscard]] std::size_t old_count() const noexcept { return unseen.size(); }
  [[nodiscard]] std::span<const std::uint64_t> cells_of(std::size_t partition) const noexcept {
    return cells.subspan(partition * cells_each, cells_each);
  }
};

// The same problem always gives the same step.
[[nodiscard]] planned_step fit_step(const fit_problem& problem);

// Returns a load that the busiest partition cannot be brought below. Keys cannot be divided, so no
// step may be able to reach it.
[[nodiscard]] double least_busiest_load(const fit_problem& problem);

}  // namespace keyway
