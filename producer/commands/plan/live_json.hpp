#pragma once

#include "commands/plan/decision.hpp"
#include "placement/placement_json.hpp"

namespace keyway {

[[nodiscard]] json live_fields(const decision& plan, const live_evidence& live);

}  // namespace keyway
