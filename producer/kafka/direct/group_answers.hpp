// Asks a coordinator about its groups. Each function throws fetch_failure if a retry may help.
#pragma once

#include "kafka/client/group_finder.hpp"
#include "kafka/direct/broker_link.hpp"

namespace keyway {

// Returns the groups that this broker coordinates, except for Connect's workers and the like.
[[nodiscard]] std::vector<cluster_group> groups_listed_by(broker_link& link);

// Asks about made-up groups that fall on every partition of the offsets topic, and returns for each
// whether this broker serves as its coordinator. Returns none if this user may not describe such
// groups.
[[nodiscard]] std::optional<std::vector<bool>> served_probes(broker_link& link);

// Returns `group`, filled in as group_source::describe() requires.
[[nodiscard]] cluster_group describe_group(broker_link& coordinator, cluster_group group);

}  // namespace keyway
