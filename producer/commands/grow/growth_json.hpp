// Prints a growth's plan and its status as JSON.
#pragma once

#include "commands/grow/growth_plan.hpp"
#include "commands/grow/growth_status.hpp"
#include "loader/config_lines.hpp"

namespace keyway {

[[nodiscard]] std::string growth_plan_json(const growth_plan& plan, const growth_terms& terms,
                                           const config_lines& config);
[[nodiscard]] std::string growth_status_json(const growth_status& status);

}  // namespace keyway
