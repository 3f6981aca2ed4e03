// Finds what is wrong with a live topic's keys, groups and brokers.
#pragma once

#include <vector>

#include "findings/live_topic.hpp"

namespace keyway {

// The most important cause is first. A stopped group ranks low, because it may have been abandoned
// long ago.
enum class trouble : std::uint8_t {
  unowned_partitions,
  named_partitions,
  mixed_writers,
  stale_count,
  unknown_writer,
  keyless_pileup,
  split_keys,  // A producer ignores keys, or keys have several schema ids.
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
  // For a hot key, these are the partitions whose top key is hot. For a stale count, they are the
  // partitions that the writer leaves out.
  std::vector<std::int32_t> partitions = {};
  std::optional<std::size_t> group = {};
  std::optional<std::int32_t> broker = {};
  std::optional<std::size_t> writer = {};  // This indexes the audit's writers.
  std::uint64_t records = 0;               // This many records are misplaced.
  std::uint64_t split_keys = 0;
  bool may_be_sticky = false;  // A sticky partitioner's runs could explain the keyless pile-up.
};

// Returns true if keyless records add half the mean load to one partition, or if they are at least
// a quarter of the load and miss some partitions. It says nothing about the cause.
[[nodiscard]] bool has_uneven_keyless(const live_topic& topic);

// Adds to `findings`, and returns them all in the order of `trouble`. A healthy topic has none.
[[nodiscard]] std::vector<live_finding> diagnose(const live_topic& topic,
                                                 std::vector<live_finding> findings = {});

}  // namespace keyway
