// The tables of figures that `plan`, `rehearse` and `produce` share.
#pragma once

#include <span>
#include <string>

#include "base/table.hpp"
#include "placement/placement.hpp"

namespace keyway {

struct labelled_placement {
  std::string partitioner;
  const placement* placed;
};

// A placement, and what it changes to, which may be itself.
struct placement_change {
  labelled_placement before;
  labelled_placement after;
};

// "227,496 records, 3,320 distinct keys"
[[nodiscard]] std::string stream_text(const stream_summary& stream);

// With its error, if it is an estimate.
[[nodiscard]] std::string key_count_text(std::uint64_t keys, const stream_summary& stream);

// Load per partition, side by side.
[[nodiscard]] std::string bars_text(const placement_change& change);

// With each key's partition under each change.
[[nodiscard]] table hottest_table(const stream_summary& stream,
                                  std::span<const placement_change> changes);

// rows.front() is at the starting count.
[[nodiscard]] table summary_table(const stream_summary& stream,
                                  std::span<const labelled_placement> rows);

inline constexpr const char* summary_legend =
    "least: what must move to fill new partitions evenly. old→old: keys moved between old ones.";

}  // namespace keyway
