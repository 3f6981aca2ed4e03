// Matches the records that a rehearsal reads back with the records that were acknowledged.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "commands/rehearse/record_stamp.hpp"
#include "placement/landings.hpp"

namespace keyway {

struct delivery_audit {
  std::uint64_t acknowledged = 0;
  // These records were acknowledged and never read back.
  std::uint64_t lost = 0;
  std::uint64_t duplicated = 0;
  // These records were read after a later record of the same partition.
  std::uint64_t reordered = 0;
  // These records match no record that was sent.
  std::uint64_t foreign = 0;
  // These keys were on several partitions at one count, against the partitioner's promise.
  std::uint64_t split_keys = 0;

  [[nodiscard]] bool passed() const noexcept {
    return lost + duplicated + reordered + foreign + split_keys == 0;
  }
};

// The ledger takes two bits a record. The stream is sent twice, and each record's stamp has its
// number in the whole run. A key on one partition is in order if that partition's numbers rise.
class rehearsal_ledger {
 public:
  // `records` is the length of the stream.
  rehearsal_ledger(const key_index& keys, std::uint64_t records, partition_count before,
                   partition_count after);

  void mark_scattered(key_id key);
  void note_acknowledged(std::uint64_t number) noexcept { acknowledged_[number] = true; }
  void note_read(const consumed_record& record);

  [[nodiscard]] const landings& before() const noexcept { return landed_[0]; }
  [[nodiscard]] const landings& after() const noexcept { return landed_[1]; }
  [[nodiscard]] delivery_audit audit(bool keys_must_stay_together) const;

 private:
  const key_index* keys_;
  std::uint64_t records_;
  std::array<landings, 2> landed_;
  std::vector<bool> acknowledged_;
  std::vector<bool> read_;
  std::vector<std::uint64_t> highest_read_;
  delivery_audit faults_;
};

}  // namespace keyway
