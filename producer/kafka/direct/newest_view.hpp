// A broker that is cut off from the controller goes on answering with what it last knew. Any
// number of brokers can be cut off, so views are ordered by evidence, and never counted.
#pragma once

#include <span>

#include "kafka/client/client.hpp"

namespace keyway {

// Whether `one` is known to be newer than `other`. For one topic id, leader epochs and the count
// only rise. Where they do not decide, the controller has taken a fenced broker off the list that
// the others give, while the fenced broker's own list still has them.
[[nodiscard]] bool outdates(const broker_view& one, const broker_view& other);

// A view that no other outdates. Null if there is none, or if two such views differ on the topic.
[[nodiscard]] const broker_view* newest_view(std::span<const broker_view> views);

}  // namespace keyway
