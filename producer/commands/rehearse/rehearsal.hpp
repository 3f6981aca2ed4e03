// Rehearses a growth with one producer, and checks every record by reading it back.
#pragma once

#include <array>
#include <cstddef>

#include "commands/rehearse/key_spool.hpp"
#include "commands/rehearse/rehearsal_ledger.hpp"
#include "kafka/client/latency.hpp"
#include "kafka/client/producer_partitioner.hpp"
#include "kafka/topic/scratch_topic.hpp"

namespace keyway {

struct rehearsal_result {
  // The placements are the partitions from which the records were read back.
  scenario measured;
  std::string spec;  // The name in `measured` is only a label if the partitioner was fitted.
  std::array<throughput, 2> runs;
  delivery_audit audit;
};

// Produces the keys, grows the topic, produces them again through the same producer, and reads all
// of it back. Throws std::runtime_error if a record fails delivery.
[[nodiscard]] rehearsal_result rehearse(const key_spool& input, const producer_partitioner& choice,
                                        scratch_topic& topic, std::size_t value_size,
                                        const progress_handler& on_progress);

}  // namespace keyway
