// What `grow` has to say of a plan, in sentences that its reports share.
#pragma once

#include "commands/grow/growth_plan.hpp"
#include "loader/config_lines.hpp"

namespace keyway {

[[nodiscard]] std::vector<std::string> growth_steps(const growth_terms& terms);

// With the hold.
[[nodiscard]] config_lines held_config(const partitioner& source, const growth_terms& terms,
                                       const std::string& topic);

// The config that makes Streams place keys in its repartition topics as `elastic` does in the
// topic. Empty for any other partitioner, and where there is no such topic.
[[nodiscard]] std::vector<std::string> streams_config(const growth_facts& facts);

// How long the group would take over its lag, at the rate that was seen. None if it stood still.
[[nodiscard]] std::optional<double> seconds_to_drain(const live_group& group,
                                                     const live_topic& topic);

}  // namespace keyway
