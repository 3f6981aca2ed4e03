// Words an audit's result, for `audit`, `plan` and `grow`.
#pragma once

#include "findings/audit.hpp"

namespace keyway {

// Returns the table of writers, followed by the findings.
[[nodiscard]] std::string writers_text(const audit_result& audit);
// Each finding is a sentence or two.
[[nodiscard]] std::vector<std::string> audit_findings(const audit_result& audit);
// Returns text such as "murmur2 on 12 partitions (90.0%) and crc32 on 12 partitions (10.0%)".
[[nodiscard]] std::string writers_in_brief(const audit_result& audit);

}  // namespace keyway
