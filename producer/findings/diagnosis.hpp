#pragma once

#include <vector>

#include "findings/live_topic.hpp"

namespace keyway {

// The more telling first. A group with no member may have been given up long ago.
enum class trouble : std::uint8_t {
  unowned_partitions,
  named_partitions,
  mixed_writers,
  stale_count,
  unknown_writer,
  keyless_pileup,
  split_keys,  // by a producer that ignores keys, or by schema ids
  lagging_broker,
  stuck_member,
  hot_key,
  uneven_hash,
  stopped_group,
  slow_group,
  busy_broker,
  switched_writer,
  unknown_lag
};

// No partitioner that keyway can simulate places the records, so no plan of a change would hold.
[[nodiscard]] constexpr bool is_misplacement(trouble cause) noexcept {
  return cause >= trouble::named_partitions && cause <= trouble::keyless_pileup;
}

struct live_finding {
  trouble cause;
  // For a hot key, the one whose top key it is. For a stale count, those that the writer leaves
  // out.
  std::vector<std::int32_t> partitions = {};
  std::optional<std::size_t> group = {};
  std::optional<std::int32_t> broker = {};
  std::optional<std::size_t> writer = {};  // among the audit's
  std::uint64_t records = 0;               // that are misplaced
  std::uint64_t split_keys = 0;
  bool may_be_sticky = false;  // a sticky partitioner's runs could explain a keyless pile-up
};

// Do keyless records add half of the mean load to one partition, or, being a quarter of the load or
// more, miss some partitions? It says nothing of the cause.
[[nodiscard]] bool has_uneven_keyless(const live_topic& topic);

// Adds what is wrong with the keys, the groups and the brokers to `findings`, and returns them all
// in the order of `trouble`. A topic that is well has none.
[[nodiscard]] std::vector<live_finding> diagnose(const live_topic& topic,
                                                 std::vector<live_finding> findings = {});

}  // namespace keyway
