// Describes one option of a plan, which is one partitioner at one partition count.
#pragma once

#include <vector>

#include "findings/groups.hpp"
#include "loader/partitioner.hpp"
#include "placement/balance_words.hpp"

namespace keyway {

struct plan_row {
  partitioner source;
  placement placed;
  bool is_start = false;        // The row is at the starting count.
  bool is_alternative = false;  // keyway added the row, and the user did not ask for it.
  bool is_todays_partitioner = false;
  // No key is scattered or moves between old partitions, in the sample or among made-up keys. So a
  // gate can keep order.
  bool can_keep_order = false;
  std::vector<group_outcome> groups = {};
  // The row is today's real placement, and `source` does not explain it.
  bool is_as_written = false;
  std::optional<balance_figures> balance = {};  // This is set if keyway fitted `source`.

  [[nodiscard]] std::string name() const { return balance ? balanced_name : source.spec(); }
  [[nodiscard]] bool is_change() const noexcept { return !is_start || !is_todays_partitioner; }
  [[nodiscard]] std::uint64_t moved_records() const noexcept {
    return placed.moved_from_today.value_or(relocation()).records;
  }
  // Returns the share of all records whose key leaves today's partition, for one other or for
  // several.
  [[nodiscard]] double moved_share() const noexcept {
    return share_of(moved_records() + placed.unordered_records, placed.records());
  }
};

}  // namespace keyway
