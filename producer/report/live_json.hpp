#pragma once

#include "advice/decision.hpp"
#include "report/json_fields.hpp"

namespace keyway {

[[nodiscard]] json live_fields(const decision& plan, const live_evidence& live);

}  // namespace keyway
