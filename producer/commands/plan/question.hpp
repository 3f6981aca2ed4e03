#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "findings/groups.hpp"
#include "placement/plan_request.hpp"

namespace keyway {

// The user's flags that another command needs to see the same records, as they were typed.
struct repeatable_flags {
  std::vector<std::string> cluster;
  std::vector<std::string> sample;
  std::vector<std::string> growth;
  bool omits_secrets = false;  // -X or --token-command was given, and is not among them
};

// What the user wants to know.
struct question {
  std::optional<std::string> from_spec;  // without it, today's partitioner is the first of `specs`
  std::vector<std::string> specs;
  std::vector<partition_count> counts;  // the starting count first
  std::vector<consumer_group> groups;
  std::optional<double> rate;
  std::optional<double> headroom;  // the factor by which consumers and traffic may grow
  std::optional<double> max_skew;
  std::optional<double> max_moved;  // a share of the records
  std::optional<std::string> topic;
  bool key_type_is_assumed = false;
  repeatable_flags flags;
  plan_request run;  // its candidates are left empty

  // What the headroom calls for: room for the largest group, or else for today's count.
  [[nodiscard]] partition_count count_for_headroom() const {
    std::uint32_t needed = groups.empty() ? counts.front().unsigned_value() : 1;
    for (const consumer_group& group : groups) needed = std::max(needed, group.shape.members);
    const double grown = std::ceil((needed * headroom.value_or(0)) - 1e-9);
    return partition_count(static_cast<std::int32_t>(std::min<double>(grown, max_partitions)));
  }
};

}  // namespace keyway
