// Describes a live topic, from a sample and from two readings of its offsets.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "placement/placement.hpp"

namespace keyway {

struct live_partition {
  std::int32_t leader = -1;
  double rate = 0;  // This is in offsets a second.
  volume sampled;
  std::vector<hot_key> top_keys;
  // These two also come from the sample.
  std::uint64_t distinct_keys = 0;
  volume keyless;
};

// A position is one group's progress on one partition.
struct live_position {
  // This is from the second reading. It is empty if the group has no commit here.
  std::optional<std::int64_t> lag;
  std::int64_t advance = 0;  // The committed offset advanced by this much between the readings.
  std::int64_t arrivals = 0;
  // A record that existed at the first reading is still not committed at the second.
  bool is_behind = false;
  // If the group has no commit here, the partition holds this many offsets.
  std::int64_t uncommitted = 0;
  std::optional<std::size_t> owner;  // This indexes the group's members.
};

struct live_group {
  std::string name;
  std::string assignor;
  std::optional<std::vector<std::string>> members;  // This is empty if the cluster does not say.
  std::vector<live_position> positions;

  [[nodiscard]] std::uint64_t lag() const noexcept {
    std::int64_t total = 0;
    for (const live_position& each : positions) total += each.lag.value_or(0);
    return static_cast<std::uint64_t>(total);
  }
  // The group may still have to read these offsets, or may have skipped them.
  [[nodiscard]] std::uint64_t uncommitted() const noexcept {
    std::int64_t total = 0;
    for (const live_position& each : positions) total += each.uncommitted;
    return static_cast<std::uint64_t>(total);
  }
};

struct live_topic {
  std::string name;
  std::size_t brokers = 1;
  double watched_seconds = 0;
  bool is_sample_whole = false;
  std::optional<std::int64_t> sampled_since;  // This is in milliseconds since 1970.
  std::vector<live_partition> partitions;
  std::vector<live_group> groups;  // The group with the most lag is first.

  [[nodiscard]] double rate() const noexcept {
    double total = 0;
    for (const live_partition& each : partitions) total += each.rate;
    return total;
  }
  [[nodiscard]] std::uint64_t sampled_load() const noexcept {
    std::uint64_t total = 0;
    for (const live_partition& each : partitions) total += each.sampled.load;
    return total;
  }
};

}  // namespace keyway
