// Turns the bounds of a read, such as --from and --until, into ranges of offsets.
#pragma once

#include <string>

#include "kafka/topic/ranges.hpp"
#include "kafka/topic/topic_access.hpp"

namespace keyway {

struct bound {
  enum class kind : std::uint8_t { offset, before_end, time };

  kind type = kind::offset;
  // A time is in milliseconds since 1970.
  std::int64_t value = 0;
};

struct bounded_ranges {
  // Each partition has one range, which may be empty.
  std::vector<offset_range> ranges;
  std::vector<std::string> notes;
  std::vector<std::int64_t> ends = {};  // These are the end offsets of the ranges' partitions.
};

// Returns the ranges that the partitions now hold between two bounds. A time means the first offset
// with that timestamp or a later one, as in Kafka's own tools.
[[nodiscard]] bounded_ranges ranges_between(const topic_access& topic,
                                            const std::vector<std::int32_t>& partitions,
                                            std::optional<bound> from, std::optional<bound> until);

// Looks at one fetch past the end of each of the shortest ranges. Returns a partition that has a
// record there whose timestamp is before `time`, if it finds one.
[[nodiscard]] std::optional<std::int32_t> partition_with_earlier_records(
    const topic_access& topic, const bounded_ranges& selection, std::int64_t time);

// Narrows each range to start at `time`. No two ranges may be of the same partition.
[[nodiscard]] std::vector<offset_range> ranges_since(const topic_access& topic,
                                                     std::vector<offset_range> ranges,
                                                     std::int64_t time);

}  // namespace keyway
