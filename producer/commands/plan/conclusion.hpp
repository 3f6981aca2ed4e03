// Decides what a plan comes to. Every report opens with this conclusion.
#pragma once

#include <cstdint>
#include <vector>

namespace keyway {

struct decision;
struct plan_row;

enum class conclusion_kind : std::uint8_t {
  finding,     // The first of the decision's findings matters most.
  blocked,     // The requested change cannot be recommended.
  over_limit,  // The best option exceeds --max-skew or --max-moved.
  change,      // The recommended row is worth changing to.
  stay,        // No change is worth making.
  stale_values,
  skewed,        // The verdict gives the cause.
  inconclusive,  // The sample is too short to tell.
  well
};

// `plan.breaches` must already be set.
[[nodiscard]] conclusion_kind conclude(const decision& plan);

// A breach is a row that exceeds one of the user's limits. Any breach makes the exit status 1.
struct breach {
  const plan_row* row;
  bool is_of_skew;  // Otherwise too many records move.
};

// The limits apply to the options that the user asked for, at the new counts if there are any. They
// also apply to a live topic as it is, unless a requested growth could fix its skew.
[[nodiscard]] std::vector<breach> breaches_of(const decision& plan);

}  // namespace keyway
