#pragma once

#include "fetch/topic_access.hpp"
#include "kafka/group_admin.hpp"

namespace keyway {

// It also knows the members of KIP-848 groups, which a librdkafka before 2.10 does not, wherever
// keyway can connect by itself. `topic` must outlive it.
[[nodiscard]] group_admin groups_of(const topic_access& topic, partition_count count);

}  // namespace keyway
