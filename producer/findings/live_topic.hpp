// What was seen of a topic on its cluster, in two looks and a sample.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "placement/placement.hpp"

namespace keyway {

struct live_partition {
  std::int32_t leader = -1;
  double rate = 0;  // offsets a second
  volume sampled;
  std::vector<hot_key> top_keys;
  // Of the sample.
  std::uint64_t distinct_keys = 0;
  volume keyless;
};

// One group on one partition.
struct live_position {
  std::optional<std::int64_t> lag;  // at the second look; none if it has committed nothing there
  std::int64_t advance = 0;         // of its commit, between the looks
  std::int64_t arrivals = 0;
  // A record that was there at the first look is still not committed at the second.
  bool is_behind = false;
  std::int64_t uncommitted = 0;      // the offsets of a partition on which it has no commit
  std::optional<std::size_t> owner;  // among the members
};

struct live_group {
  std::string name;
  std::string assignor;
  std::optional<std::vector<std::string>> members;  // none if the cluster does not tell
  std::vector<live_position> positions;

  [[nodiscard]] std::uint64_t lag() const noexcept {
    std::int64_t total = 0;
    for (const live_position& each : positions) total += each.lag.value_or(0);
    return static_cast<std::uint64_t>(total);
  }
  // The group may have them still to read, or may have skipped them.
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
  std::optional<std::int64_t> sampled_since;  // milliseconds since 1970
  std::vector<live_partition> partitions;
  std::vector<live_group> groups;  // the one with the most lag first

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
