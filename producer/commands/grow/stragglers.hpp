// Finds records that a producer wrote to the wrong partition after the seal.
#pragma once

#include "kafka/growth/growth_terms.hpp"
#include "kafka/topic/topic_places.hpp"

namespace keyway {

// A straggler is a record past the barrier, or on a new partition, whose key belongs elsewhere.
struct stragglers {
  std::uint64_t checked_records = 0;
  std::uint64_t records = 0;
  std::uint64_t on_old_count = 0;  // the other stragglers come from another partitioner
  std::uint64_t keys = 0;
  time_span when;
  std::vector<hot_key> examples;
};

// It reads at most the newest million offsets.
[[nodiscard]] stragglers find_stragglers(const topic_access& topic, const growth_state& sealed,
                                         const partitioner& source);

}  // namespace keyway
