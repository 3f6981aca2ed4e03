// Provides the parts of a growth's plan that the text and the JSON share.
#pragma once

#include "commands/grow/growth_plan.hpp"
#include "loader/config_lines.hpp"

namespace keyway {

inline constexpr const char* unrecorded_fit_warning =
    "Do not deploy this config yet. The fit is not recorded, and --execute fits again on the "
    "newest "
    "records and prints the config to deploy.";

[[nodiscard]] std::vector<std::string> growth_steps(const growth_terms& terms);

// Returns the producers' config, including the hold.
[[nodiscard]] config_lines held_config(const partitioner& source, const growth_terms& terms,
                                       const std::string& topic, const client_list& clients);

// Returns the config that makes Streams place keys in its repartition topics as `elastic` places
// them in this topic. It is empty for other partitioners, and if there is no repartition topic.
[[nodiscard]] std::vector<std::string> streams_config(const growth_facts& facts);

// Estimates from the measured commit rate. Returns none if the group lags and did not commit.
[[nodiscard]] std::optional<double> seconds_to_drain(const live_group& group,
                                                     const live_topic& topic);

}  // namespace keyway
