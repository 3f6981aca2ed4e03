#pragma once

#include <string>

#include "kafka/topic/ranges.hpp"
#include "kafka/topic/topic_access.hpp"

namespace keyway {

struct bound {
  enum class kind : std::uint8_t { offset, before_end, time };

  kind type = kind::offset;
  std::int64_t value = 0;  // a time is in milliseconds since 1970
};

struct bounded_ranges {
  std::vector<offset_range> ranges;  // one for each partition, perhaps empty
  std::vector<std::string> notes;
};

// What the partitions hold now between two bounds. A time stands for the first offset with that
// timestamp or a later one, as in Kafka's own tools.
[[nodiscard]] bounded_ranges ranges_between(const topic_access& topic,
                                            const std::vector<std::int32_t>& partitions,
                                            std::optional<bound> from, std::optional<bound> until);

// Narrows each range, one for each partition, to start at `time`.
[[nodiscard]] std::vector<offset_range> ranges_since(const topic_access& topic,
                                                     std::vector<offset_range> ranges,
                                                     std::int64_t time);

}  // namespace keyway
