// Finds the offsets that become a growth's barrier.
#pragma once

#include "kafka/growth/growing_topic.hpp"

namespace keyway {

struct replicated_ends {
  std::vector<std::int64_t> offsets;
  // The leaders' log end offsets could not be read, and a partition was below min.insync.replicas
  // or could not be checked.
  bool may_be_low = false;
};

// Waits until the high watermarks of the first `partitions` are past every record that a leader has
// now, and returns them. With acks=1, a leader acknowledges records above its high watermark, and
// that watermark stops while the partition is below min.insync.replicas.
[[nodiscard]] replicated_ends await_replication(growing_topic& topic, std::int32_t partitions);

// Lowers `ends` to just before any transaction markers that the partitions end in. A consumer that
// commits only its last record's offset would never pass those markers.
[[nodiscard]] std::vector<std::int64_t> find_barrier(growing_topic& topic,
                                                     const std::vector<std::int64_t>& ends);

}  // namespace keyway
