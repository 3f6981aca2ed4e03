// Waits for producers and consumers during a drain.
#pragma once

#include "kafka/growth/protocol.hpp"

namespace keyway {

// Waits until no record has arrived for the quiet time, and every group has committed every record.
// Returns the sum of the partitions' end offsets.
[[nodiscard]] std::int64_t await_drained(growing_topic& topic, std::int32_t count,
                                         const growth_order& order);

// Waits until each running group has been assigned the new partitions, so that `latest` skips no
// record. If a group's members cannot be seen, it waits for one metadata refresh instead.
void await_owners(growing_topic& topic, const growth_terms& added, const growth_order& order);

}  // namespace keyway
