// Asks about groups over keyway's own connections.
#pragma once

#include "kafka/client/group_finder.hpp"
#include "kafka/direct/broker_link.hpp"

namespace keyway {

// Returns the brokers that are not fenced now. Throws std::runtime_error.
using broker_lookup = std::function<std::map<std::int32_t, broker_address>()>;

// `config` and `settings` must outlive the source.
[[nodiscard]] std::unique_ptr<group_source> direct_groups(broker_lookup brokers,
                                                          const client_config& config,
                                                          const link_settings& settings);

}  // namespace keyway
