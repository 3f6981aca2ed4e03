#pragma once

#include "growth/growth_plan.hpp"
#include "growth/growth_status.hpp"

namespace keyway {

// Up to and including the steps.
[[nodiscard]] std::string growth_plan_text(const growth_plan& plan, const growth_terms& terms);

// What the operator has to deploy.
[[nodiscard]] std::string deployment_text(const partitioner& source, const growth_terms& terms,
                                          const std::string& topic, const std::string& state_topic);

[[nodiscard]] std::string growth_status_text(const growth_status& status);

}  // namespace keyway
