// A coordinator's answers about one group. Each throws fetch_failure where asking again may help.
#pragma once

#include "kafka/client/group_admin.hpp"
#include "kafka/direct/broker_link.hpp"

namespace keyway {

// The groups that this broker coordinates, apart from those of Connect's workers and the like.
[[nodiscard]] std::vector<topic_group> groups_listed_by(broker_link& link);

// Asks about made-up groups that fall on every partition of the offsets topic, and tells for each
// whether this broker is serving as its coordinator. None if such groups may not be described.
[[nodiscard]] std::optional<std::vector<bool>> served_probes(broker_link& link);

// As group_source::describe().
void describe_group(broker_link& coordinator, const std::string& topic, topic_group& group);

}  // namespace keyway
