#pragma once

#include "commands/grow/growth_plan.hpp"

namespace keyway {

// Up to and including the steps.
[[nodiscard]] std::string growth_plan_text(const growth_plan& plan, const growth_terms& terms);

// What the operator has to deploy.
[[nodiscard]] std::string deployment_text(const partitioner& source, const growth_terms& terms,
                                          const std::string& topic, const std::string& state_topic);

// Empty unless Streams needs config of its own.
[[nodiscard]] std::string streams_config_text(const growth_facts& facts);

}  // namespace keyway
