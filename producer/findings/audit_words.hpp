#pragma once

#include "findings/audit.hpp"

namespace keyway {

// The table of writers, and what it means.
[[nodiscard]] std::string writers_text(const audit_result& found);
// What the table means, a sentence or two each.
[[nodiscard]] std::vector<std::string> audit_findings(const audit_result& found);
// "murmur2 on 12 partitions (90.0%) and crc32 on 12 partitions (10.0%)"
[[nodiscard]] std::string writers_in_brief(const audit_result& found);

}  // namespace keyway
