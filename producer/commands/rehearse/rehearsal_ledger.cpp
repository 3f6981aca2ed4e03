#include "commands/rehearse/rehearsal_ledger.hpp"

namespace keyway {

rehearsal_ledger::rehearsal_ledger(const key_index& keys, std::uint64_t records,
                                   partition_count before, partition_count after)
    : keys_(&keys),
      records_(records),
      landed_{landings(before), landings(after)},
      acknowledged_(2 * records),
      read_(2 * records),
      highest_read_(after.unsigned_value()) {}

void rehearsal_ledger::mark_scattered(key_id key) {
  for (landings& phase : landed_) phase.mark_scattered(key);
}

void rehearsal_ledger::note_read(const consumed_record& record) {
  const auto [number, key] =
      record_stamp::of(record).value_or(record_stamp{read_.size(), null_key_id});
  const partition_id partition(record.source.partition);
  landings& phase = landed_[number < records_ ? 0 : 1];
  const bool has_its_key = record.key ? key < keys_->size() && keys_->key(key).text() == *record.key
                                      : key == null_key_id;
  if (number >= read_.size() || !has_its_key || !phase.count().contains(partition)) {
    ++faults_.foreign;
    return;
  }
  if (read_[number]) {
    ++faults_.duplicated;
    return;
  }
  read_[number] = true;
  std::uint64_t& highest = highest_read_[static_cast<std::size_t>(partition.value())];
  if (number < highest) {
    ++faults_.reordered;
  } else {
    highest = number;
  }
  phase.add(key, partition);
}

delivery_audit rehearsal_ledger::audit(bool keys_must_stay_together) const {
  delivery_audit result = faults_;
  for (std::size_t number = 0; number < acknowledged_.size(); ++number) {
    if (!acknowledged_[number]) continue;
    ++result.acknowledged;
    if (!read_[number]) ++result.lost;
  }
  if (keys_must_stay_together) result.split_keys = before().split_keys() + after().split_keys();
  return result;
}

}  // namespace keyway
