#pragma once

#include <vector>

#include "analysis/live_topic.hpp"

namespace keyway {

// The more telling first. A group with no member may have been given up long ago.
enum class trouble : std::uint8_t {
  lagging_broker,
  stuck_member,
  hot_key,
  stopped_group,
  slow_group,
  busy_broker,
  unknown_lag
};

struct live_finding {
  trouble cause;
  std::vector<std::int32_t> partitions;  // for a hot key, the one whose top key it is
  std::optional<std::size_t> group;
  std::optional<std::int32_t> broker;
};

// In the order of `trouble`; none for a topic that is well.
[[nodiscard]] std::vector<live_finding> diagnose(const live_topic& topic);

}  // namespace keyway
