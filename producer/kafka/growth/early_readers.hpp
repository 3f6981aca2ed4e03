// Finds groups that read a growth's new partitions before a gate would have let them.
#pragma once

#include "kafka/client/group_admin.hpp"
#include "kafka/topic/topic_access.hpp"

namespace keyway {

// True if the group has committed past the log start offset on partition `from` or higher. Every
// gate is closed until the seal, so before the seal this proves that the group read early.
[[nodiscard]] bool has_read_from(const topic_group& group, std::int32_t from,
                                 const std::vector<std::int64_t>& starts);

struct keys_at_risk {
  std::uint64_t keys = 0;
  bool is_whole = true;  // false if there were too many records to count them all
};

// Counts the keys that each group has read on partition `from` or higher. It leaves out keys that
// are known to have no record on an old partition. `starts` and `ends` cover every partition.
[[nodiscard]] std::vector<keys_at_risk> count_keys_at_risk(
    const topic_access& topic, const std::vector<const topic_group*>& groups, std::int32_t from,
    const std::vector<std::int64_t>& starts, const std::vector<std::int64_t>& ends);

}  // namespace keyway
