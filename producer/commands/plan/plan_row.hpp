#pragma once

#include <vector>

#include "findings/groups.hpp"
#include "loader/partitioner.hpp"

namespace keyway {

// One partitioner at one count, with what follows from it.
struct plan_row {
  partitioner source;
  placement placed;
  bool is_start = false;        // at the starting count
  bool is_alternative = false;  // keyway's idea, and not the user's
  bool is_todays_partitioner = false;
  // No key is scattered, and none moves between old partitions, on these keys or on sample ones, so
  // a new partition can wait for the old ones to be read.
  bool can_keep_order = false;
  std::vector<group_outcome> groups;
  bool is_as_written = false;  // it is today's real placement, which `source` does not explain

  // Is it a change from today?
  [[nodiscard]] bool is_change() const noexcept { return !is_start || !is_todays_partitioner; }
  [[nodiscard]] std::uint64_t moved_records() const noexcept {
    return placed.moved_from_today.value_or(relocation()).records;
  }
  // Of all records: those whose key leaves today's partition, for another or for several.
  [[nodiscard]] double moved_share() const noexcept {
    return share_of(moved_records() + placed.unordered_records, placed.records());
  }
};

}  // namespace keyway
