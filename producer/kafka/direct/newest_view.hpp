// Decides which broker has the newest metadata. A broker that is cut off from the controller keeps
// answering with what it last knew. Any number of brokers can be cut off, so views are ordered by
// evidence and never by majority.
#pragma once

#include <span>

#include "kafka/client/client.hpp"

namespace keyway {

// Says whether `one` is known to be newer than `other`. For one topic id, leader epochs and the
// partition count only rise. If those do not decide, the broker lists do: the controller takes a
// fenced broker off the other brokers' lists, while the fenced broker still lists them.
[[nodiscard]] bool outdates(const broker_view& one, const broker_view& other);

// Returns a view that no other view outdates. Returns null if there is none, or if two such views
// disagree about the topic.
[[nodiscard]] const broker_view* newest_view(std::span<const broker_view> views);

}  // namespace keyway
