// Asks about groups through librdkafka, for logins that keyway cannot make itself.
#pragma once

#include "kafka/client/group_finder.hpp"
#include "kafka/reader/state_topic.hpp"

namespace keyway {

// librdkafka cannot describe a share group or a group on the streams protocol. Before 2.10, it
// cannot describe the members of a KIP-848 group either. `connection` must outlive the source.
// It gets the commits on `topics` alone, of which there must be at least one.
[[nodiscard]] std::unique_ptr<group_source> librdkafka_groups(const client& connection,
                                                              const client_config& config,
                                                              partition_counts topics);

}  // namespace keyway
