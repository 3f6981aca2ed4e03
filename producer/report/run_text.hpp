// Reports on runs of a real producer.
#pragma once

#include <string>

#include "report/results.hpp"

namespace keyway {

[[nodiscard]] std::string rehearsal_text(const rehearsal_report& report);
[[nodiscard]] std::string live_rehearsal_text(const live_rehearsal_report& report);
[[nodiscard]] std::string bench_text(const bench_report& report);
[[nodiscard]] std::string load_text(const load_report& report);

// What went wrong, for an audit that did not pass.
[[nodiscard]] std::string faults_text(const delivery_audit& audit);

}  // namespace keyway
