#pragma once

#include "kafka/client/group_admin.hpp"
#include "kafka/topic/topic_access.hpp"

namespace keyway {

// Over keyway's own connections where it can make them, since librdkafka leaves out some kinds of
// group. `topic` must outlive it.
[[nodiscard]] group_admin groups_of(const topic_access& topic, partition_count count);

}  // namespace keyway
