// Runs a copy from wherever it stands to its end.
#pragma once

#include "kafka/copy/copy_start.hpp"
#include "kafka/copy/group_move.hpp"

namespace keyway {

struct finished_copy {
  copy_state state;
  copy_partitioners partitioners;
  std::uint64_t earlier_records = 0;  // Earlier runs copied this many.
  std::vector<moved_group> groups = {};
  // The source got these after the copy was finished and was in use.
  std::vector<offset_range> left_behind = {};
  std::uint64_t records_left_behind = 0;
  // Keys are so far out of the order of time, or in such a topic, that readers may be harmed.
  bool is_order_in_doubt = false;

  [[nodiscard]] bool has_problem() const noexcept {
    return records_left_behind > 0 || is_order_in_doubt;
  }
};

// Returns only if the target has been checked, has its final settings and has every committed
// record of the source that was not left behind, and if the groups have been moved. Otherwise it
// throws.
[[nodiscard]] finished_copy run_copy(const copy_order& order, const source_facts& source,
                                     const target_facts& target,
                                     const copy_partitioners& partitioners);

}  // namespace keyway
