// A coordinator's answers about one group. Each throws fetch_failure where asking again may help.
#pragma once

#include "fetch/broker_link.hpp"
#include "kafka/group_admin.hpp"

namespace keyway {

// The groups that this broker coordinates, apart from those of Connect's workers and the like.
[[nodiscard]] std::vector<topic_group> groups_listed_by(broker_link& link);

// As group_source::describe().
void describe_group(broker_link& coordinator, const std::string& topic, topic_group& group);

}  // namespace keyway
