#include "commands/rehearse/order_ledger.hpp"

namespace keyway {

void order_ledger::deliver(std::uint64_t record, key_id key) {
  const std::lock_guard lock(mutex_);
  ++deliveries_;
  if (is_delivered_.at(record)) {
    ++faults_.repeated;
    return;
  }
  is_delivered_[record] = true;
  if (key == null_key_id) return;
  if (record >= next_of_key_.at(key)) {
    next_of_key_[key] = record + 1;
    return;
  }
  ++faults_.out_of_order;
  if (!is_disordered_[key]) ++faults_.keys_out_of_order;
  is_disordered_[key] = true;
}

order_audit order_ledger::audit() const {
  const std::lock_guard lock(mutex_);
  order_audit all = faults_;
  all.records = is_delivered_.size();
  all.lost = all.records - (deliveries_ - all.repeated);
  return all;
}

}  // namespace keyway
