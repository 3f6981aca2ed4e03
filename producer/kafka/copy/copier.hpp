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
};

// Returns only if the target has been checked, has every committed record of the source, and has
// its final settings, and if the groups have been moved. Otherwise it throws.
[[nodiscard]] finished_copy run_copy(const copy_order& order, const source_facts& source,
                                     const target_facts& target,
                                     const copy_partitioners& partitioners);

}  // namespace keyway
