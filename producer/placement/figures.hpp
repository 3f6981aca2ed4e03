// Builds the tables of figures that `plan`, `rehearse` and `produce` share.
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

// `after` may be the same placement as `before`.
struct placement_change {
  labelled_placement before;
  labelled_placement after;
};

// Returns text such as "227,496 records, 3,320 distinct keys".
[[nodiscard]] std::string stream_text(const stream_summary& stream);

// Draws the load per partition before and after, side by side.
[[nodiscard]] std::string bars_text(const placement_change& change);

// The table gives each hot key's partition for each change.
[[nodiscard]] table hottest_table(const stream_summary& stream,
                                  std::span<const placement_change> changes);

// The first row must be at the starting count.
[[nodiscard]] table summary_table(const stream_summary& stream,
                                  std::span<const labelled_placement> rows);

// Explains the columns of summary_table(), one on each line.
[[nodiscard]] std::string summary_legend(bool has_moves = true);

}  // namespace keyway
