// Builds an audit's JSON fields, for `audit` and `grow`.
#pragma once

#include "base/json.hpp"
#include "findings/audit.hpp"

namespace keyway {

[[nodiscard]] json audit_fields(const audit_result& audit);
[[nodiscard]] json span_fields(time_span when);

}  // namespace keyway
