#pragma once

#include <array>
#include <cstddef>

#include "analysis/latency.hpp"
#include "growth/key_spool.hpp"
#include "growth/producer_partitioner.hpp"
#include "growth/rehearsal_ledger.hpp"
#include "growth/scratch_topic.hpp"

namespace keyway {

struct rehearsal_result {
  scenario measured;  // from where the records were read back
  std::array<throughput, 2> runs;
  delivery_audit audit;
};

// Produces the keys, grows the topic, produces them again through the same producer, and reads all
// of it back. Throws std::runtime_error if a record fails delivery.
[[nodiscard]] rehearsal_result rehearse(const key_spool& input, const producer_partitioner& choice,
                                        scratch_topic& topic, std::size_t value_size,
                                        const progress_handler& on_progress);

}  // namespace keyway
