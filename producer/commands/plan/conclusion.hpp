// The one thing that a plan comes to. Every report opens with it.
#pragma once

#include "commands/plan/decision.hpp"

namespace keyway {

enum class conclusion_kind : std::uint8_t {
  finding,       // the first of the decision's findings
  blocked,       // the change that was asked about cannot be recommended
  over_limit,    // what would be advised exceeds --max-skew or --max-moved
  change,        // the recommended row
  stay,          // no change is worth making
  skewed,        // as the verdict says
  inconclusive,  // the sample is too short to tell
  well
};

[[nodiscard]] conclusion_kind conclude(const decision& plan);

// A row that exceeds one of the user's limits. Any makes the exit status 1.
struct breach {
  const plan_row* row;
  bool is_of_skew;  // or else of the share that moves
};

[[nodiscard]] std::vector<breach> breaches_of(const decision& plan);

}  // namespace keyway
