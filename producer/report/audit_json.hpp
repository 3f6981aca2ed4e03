#pragma once

#include "report/json_fields.hpp"
#include "report/results.hpp"

namespace keyway {

[[nodiscard]] json audit_fields(const audit_result& found);
[[nodiscard]] json span_fields(time_span when);

}  // namespace keyway
