// Checks what a copy's target really holds.
#pragma once

#include "kafka/copy/copy_order.hpp"
#include "kafka/copy/copy_state.hpp"

namespace keyway {

// Reads the target from `state.checked` to `state.written`, and moves the first up to the second.
// Throws std::runtime_error unless it finds exactly the records that were written.
void check_copy(const topic_access& target, copy_state& state, const copy_order& order);

// Accounts for the target's offsets from `state.written` up to `ends`, which no committed
// transaction of this copy wrote. It counts their aborted records, and throws std::runtime_error if
// they have any other record. An entry of `ends` may be negative.
void account_for_gaps(const topic_access& target, const offset_list& ends, copy_state& state,
                      const copy_order& order);

[[nodiscard]] std::uint64_t count_records(const topic_access& topic,
                                          std::span<const offset_range> ranges,
                                          const copy_order& order);

}  // namespace keyway
