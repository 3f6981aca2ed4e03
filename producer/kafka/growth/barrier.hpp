#pragma once

#include "kafka/growth/growing_topic.hpp"

namespace keyway {

struct replicated_ends {
  std::vector<std::int64_t> offsets;
  // The high watermarks had stood still, and how far they must go could not be asked.
  bool may_be_low = false;
};

// The ends of the first `partitions`, once they are past every record that a leader has now. With
// acks=1 a leader acknowledges records above its high watermark, which stands still while the
// partition is below min.insync.replicas.
[[nodiscard]] replicated_ends await_replication(growing_topic& topic, std::int32_t partitions);

// `ends` less the transaction markers that the partitions end in. A program that keeps committing
// its last record's offset would never pass those.
[[nodiscard]] std::vector<std::int64_t> find_barrier(growing_topic& topic,
                                                     const std::vector<std::int64_t>& ends);

}  // namespace keyway
