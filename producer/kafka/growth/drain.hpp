// The waits of a growth for which producers stop, so that consumers need no gate.
#pragma once

#include "kafka/growth/protocol.hpp"

namespace keyway {

// Until nothing has arrived for the quiet time, and every group has committed every record.
// Returns the sum of the partitions' ends.
[[nodiscard]] std::int64_t await_drained(growing_topic& topic, std::int32_t count,
                                         const growth_order& order);

// Until each group that has members has taken the new partitions, so that `latest` skips nothing.
// For a group whose members cannot be seen, until a metadata refresh has passed.
void await_owners(growing_topic& topic, const growth_terms& added, const growth_order& order);

}  // namespace keyway
