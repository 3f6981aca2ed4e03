// Asks about groups through librdkafka, for logins that keyway cannot make itself.
#pragma once

#include "kafka/client/group_admin.hpp"

namespace keyway {

// librdkafka cannot describe a share group or a group on the streams protocol. Before 2.10, it
// cannot describe the members of a KIP-848 group either. `connection` must outlive the source.
[[nodiscard]] std::unique_ptr<group_source> librdkafka_groups(const client& connection,
                                                              const client_config& config,
                                                              std::string topic);

}  // namespace keyway
