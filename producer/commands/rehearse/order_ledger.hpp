// Counts the records that a live rehearsal loses, repeats or delivers out of order.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "placement/key_index.hpp"

namespace keyway {

struct order_audit {
  std::uint64_t records = 0;
  std::uint64_t lost = 0;
  // This counts each delivery of a record after its first.
  std::uint64_t repeated = 0;
  // These records were first delivered after a later record with the same key.
  std::uint64_t out_of_order = 0;
  std::uint64_t keys_out_of_order = 0;

  [[nodiscard]] bool is_clean() const noexcept { return lost == 0 && out_of_order == 0; }
};

// Deliveries are judged in the order of the calls. Threads: any, concurrently.
class order_ledger {
 public:
  order_ledger(std::uint64_t records, key_id keys)
      : is_delivered_(records), next_of_key_(keys), is_disordered_(keys) {}

  // Records are numbered in the order of sending. `key` is null_key_id for a record whose order is
  // not promised.
  void deliver(std::uint64_t record, key_id key);

  [[nodiscard]] std::uint64_t deliveries() const noexcept { return deliveries_; }
  [[nodiscard]] order_audit audit() const;

 private:
  mutable std::mutex mutex_;
  std::vector<bool> is_delivered_;
  std::vector<std::uint64_t> next_of_key_;
  std::vector<bool> is_disordered_;
  std::atomic<std::uint64_t> deliveries_ = 0;
  order_audit faults_;
};

}  // namespace keyway
