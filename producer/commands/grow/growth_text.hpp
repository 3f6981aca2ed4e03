// Prints a growth's plan for a terminal.
#pragma once

#include "commands/grow/growth_plan.hpp"
#include "loader/config_lines.hpp"

namespace keyway {

// The text ends with the steps of the growth.
[[nodiscard]] std::string growth_plan_text(const growth_plan& plan, const growth_terms& terms);

// Says what the operator must deploy on the producers and the consumers.
[[nodiscard]] std::string deployment_text(const partitioner& source, const growth_terms& terms,
                                          const config_lines& config,
                                          const std::string& state_topic);

}  // namespace keyway
