#pragma once

#include "kafka/client/group_admin.hpp"

namespace keyway {

// For logins that only librdkafka can make. It cannot describe a share group or one on the streams
// protocol, and before 2.10 not the members of a KIP-848 group. `asker` must outlive it.
[[nodiscard]] std::unique_ptr<group_source> librdkafka_groups(const client& asker,
                                                              const client_config& config,
                                                              std::string topic);

// The group's commits on the first `count` partitions, negative where there is none. It does not
// join the group. Throws reader_error.
[[nodiscard]] std::vector<std::int64_t> commits_of_group(client_config config,
                                                         const std::string& group,
                                                         const std::string& topic,
                                                         partition_count count);

}  // namespace keyway
