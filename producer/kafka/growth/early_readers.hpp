// Groups that read a growth's new partitions before a gate would have let them.
#pragma once

#include "kafka/client/group_admin.hpp"
#include "kafka/reader/growth_log.hpp"
#include "kafka/topic/topic_access.hpp"

namespace keyway {

// Whether the group has committed past the log's start on a partition from `from` up. Every gate
// is shut until the seal, so before it this alone shows that the group read early.
[[nodiscard]] bool has_read_from(const topic_group& group, std::int32_t from,
                                 const std::vector<std::int64_t>& starts);

struct keys_at_risk {
  std::uint64_t keys = 0;
  bool is_whole = true;  // or else there were too many records to count them all
};

// For each group, the keys that it has read on the partitions from `from` up, less those that are
// known to have no record on an older partition. `starts` and `ends` are of every partition.
[[nodiscard]] std::vector<keys_at_risk> count_keys_at_risk(
    const topic_access& topic, const std::vector<const topic_group*>& groups, std::int32_t from,
    const std::vector<std::int64_t>& starts, const std::vector<std::int64_t>& ends);

}  // namespace keyway
