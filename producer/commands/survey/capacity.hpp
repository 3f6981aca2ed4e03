// Works out whether a group that cannot use more consumers needs more partitions, and how many.
#pragma once

#include <span>

#include "findings/live_topic.hpp"
#include "findings/placed_sample.hpp"

namespace keyway {

struct timed_offset {
  double seconds = 0;
  std::int64_t offset = 0;
};

// Returns the offsets a second by which a commit moves, or none if it does not. A consumer commits
// in steps, so the rate is taken between two steps if the readings show that many.
[[nodiscard]] std::optional<double> commit_rate(std::span<const timed_offset> readings);

// Returns true if each partition has a consumer to itself, and one of them has a backlog while
// records arrive.
[[nodiscard]] bool may_need_partitions(const live_group& group);

// Both vectors are indexed by partition, and are in offsets a second.
struct group_pace {
  std::string group;
  std::vector<double> arrivals = {};
  // This is known only where the consumer had a backlog throughout, and so ran at its full speed.
  std::vector<std::optional<double>> speeds = {};
};

struct shortage {
  double topic_rate = 0;
  double consumer_rate = 0;
  double lag_growth = 0;
  double hottest_key_rate = 0;
  // This is empty if no count would let the consumers keep up.
  std::optional<std::int32_t> partitions = {};
};

// Returns none if the group's lag does not grow. `today` places the sample's keys at other counts.
[[nodiscard]] std::optional<shortage> find_shortage(const group_pace& pace,
                                                    const placed_sample& sample,
                                                    const partitioner& today);

}  // namespace keyway
