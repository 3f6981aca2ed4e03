// What `grow` has to say of a plan, in sentences that its reports share.
#pragma once

#include "advice/config_lines.hpp"
#include "growth/growth_plan.hpp"

namespace keyway {

struct growth_risk {
  const char* kind;
  std::string text;
  bool stops = false;  // --execute, unless it is forced
};

// Those that stop it first.
[[nodiscard]] std::vector<growth_risk> growth_risks(const growth_plan& plan,
                                                    const growth_terms& terms);
[[nodiscard]] std::vector<std::string> growth_steps(const growth_terms& terms);

// With the hold.
[[nodiscard]] config_lines held_config(const partitioner& source, const growth_terms& terms,
                                       const std::string& topic);

// How long the group would take over its lag, at the rate that was seen. None if it stood still.
[[nodiscard]] std::optional<double> seconds_to_drain(const live_group& group,
                                                     const live_topic& topic);

}  // namespace keyway
