// Prints what a rehearsal measured, as text and as JSON.
#pragma once

#include "cli/run_report.hpp"
#include "commands/rehearse/live_rehearsal.hpp"
#include "commands/rehearse/rehearsal.hpp"

namespace keyway {

struct rehearsal_report {
  cluster_label cluster;
  stream_summary stream;
  std::vector<rehearsal_result> rehearsals;
};

struct live_rehearsal_report {
  std::string cluster;
  growth_step step;
  std::vector<live_rehearsal> runs;
};

[[nodiscard]] std::string rehearsal_text(const rehearsal_report& report);
[[nodiscard]] std::string live_rehearsal_text(const live_rehearsal_report& report);

[[nodiscard]] std::string rehearsal_json(const rehearsal_report& report);
[[nodiscard]] std::string live_rehearsal_json(const live_rehearsal_report& report);

// Describes what went wrong, for an audit that did not pass.
[[nodiscard]] std::string faults_text(const delivery_audit& audit);

}  // namespace keyway
