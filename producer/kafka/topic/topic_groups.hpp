// Chooses how to ask about the groups that read a topic.
#pragma once

#include "kafka/client/group_admin.hpp"
#include "kafka/topic/topic_access.hpp"

namespace keyway {

// keyway's own connections are preferred, because librdkafka leaves out some kinds of group.
// `topic` must outlive the result.
[[nodiscard]] group_admin groups_of(const topic_access& topic, partition_count count);

}  // namespace keyway
