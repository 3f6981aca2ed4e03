#pragma once

#include "analysis/key_index.hpp"
#include "loader/partitioner.hpp"

namespace keyway {

struct growth_step {
  partition_count from;
  partition_count to;
};

// What a partitioner answers at two counts.
struct probed_growth {
  std::uint64_t keys = 0;  // that have one partition at each
  std::uint64_t records = 0;
  relocation moved;
  bool is_erratic = false;  // it gave one key two answers at one count
};

[[nodiscard]] probed_growth probe_growth(const partitioner& source, growth_step step,
                                         const key_index& keys);

// Whether no key moves between old partitions, so that a gate can keep order. It asks about the
// topic's own keys, and 100,000 made-up ones of several shapes.
[[nodiscard]] bool gate_keeps_order(const partitioner& source, growth_step step,
                                    const key_index& keys);

}  // namespace keyway
