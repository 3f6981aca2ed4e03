#pragma once

#include "kafka/growth/growth_terms.hpp"
#include "kafka/topic/topic_places.hpp"

namespace keyway {

// Records past the barrier whose key belongs elsewhere.
struct stragglers {
  std::uint64_t checked_records = 0;
  std::uint64_t records = 0;
  std::uint64_t on_old_count = 0;  // of those; the others are of another partitioner
  std::uint64_t keys = 0;
  time_span when;
  std::vector<hot_key> examples;
};

// Among the newest million offsets of the old partitions.
[[nodiscard]] stragglers find_stragglers(const topic_access& topic, const growth_state& sealed,
                                         const partitioner& source);

}  // namespace keyway
