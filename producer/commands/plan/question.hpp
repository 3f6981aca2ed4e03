// Describes what the user wants a plan to answer.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "findings/groups.hpp"
#include "loader/clients.hpp"
#include "placement/placement_request.hpp"

namespace keyway {

// These are the flags, as typed, that another command needs in order to read the same records.
struct repeatable_flags {
  std::vector<std::string> cluster;
  std::vector<std::string> sample;
  std::vector<std::string> growth;
  bool has_cluster = false;    // The cluster may come from KEYWAY_CONFIG, and need no flag.
  bool omits_secrets = false;  // The user gave -X or --token-command, which are never repeated.
};

struct question {
  // Without `from`, today's partitioner is the first of `sources`.
  std::optional<partitioner> from;
  std::vector<partitioner> sources;
  bool names_partitioner = false;       // The user gave --partitioner or --from-partitioner.
  bool balances = false;                // The user gave --balance.
  bool sweeps_counts = false;           // decide() chooses the counts from the headroom.
  std::vector<partition_count> counts;  // The starting count is first.
  std::vector<consumer_group> groups;
  std::optional<double> rate;
  std::optional<double> headroom;  // Consumers and traffic may grow by this factor.
  std::optional<double> max_skew;
  std::optional<double> max_moved;  // This is a share of the records.
  std::optional<std::string> topic;
  client_list clients;
  bool key_type_is_assumed = false;
  repeatable_flags flags;
  placement_request run;  // decide() fills in its candidates.

  [[nodiscard]] const partitioner& today() const { return from ? *from : sources.front(); }

  // Returns the headroom times the largest group's size. With no group, it uses today's count.
  [[nodiscard]] partition_count count_for_headroom() const {
    std::uint32_t needed = groups.empty() ? counts.front().unsigned_value() : 1;
    for (const consumer_group& group : groups) needed = std::max(needed, group.shape.members);
    const double grown = std::ceil((needed * headroom.value_or(0)) - 1e-9);
    return partition_count(static_cast<std::int32_t>(std::min<double>(grown, max_partitions)));
  }
};

}  // namespace keyway
