// Grows a scratch topic while producers and consumers run, and checks the order of deliveries.
#pragma once

#include "commands/rehearse/key_spool.hpp"
#include "commands/rehearse/order_ledger.hpp"
#include "kafka/client/producer_partitioner.hpp"
#include "kafka/topic/scratch_topic.hpp"

namespace keyway {

struct live_setup {
  const key_spool* input;
  client_config config;
  growth_step step;
  std::size_t value_size;
  progress_handler on_progress = {};
};

struct live_rehearsal {
  std::string partitioner;
  bool is_protected = false;
  bool can_keep_order = false;
  order_audit audit;

  [[nodiscard]] bool has_failed() const noexcept {
    return is_protected && (can_keep_order ? !audit.is_clean() : audit.lost > 0);
  }
};

// Two producers send the keys before the growth and again during it, while a group of three
// consumers lags. With a `state` topic, the growth uses a hold and gates. Without it, the
// partitions are simply added. `choice` must be a library.
[[nodiscard]] live_rehearsal rehearse_live(const live_setup& setup,
                                           const producer_partitioner& choice, scratch_topic& topic,
                                           const scratch_topic* state);

}  // namespace keyway
