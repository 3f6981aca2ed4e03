#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "commands/rehearse/topic_reader.hpp"
#include "placement/landings.hpp"

namespace keyway {

struct delivery_audit {
  std::uint64_t acknowledged = 0;
  std::uint64_t lost = 0;  // acknowledged, and not read back
  std::uint64_t duplicated = 0;
  std::uint64_t reordered = 0;   // read after a later record of the same partition
  std::uint64_t foreign = 0;     // read, and not as it was sent
  std::uint64_t split_keys = 0;  // on several partitions at one count, against a promise

  [[nodiscard]] bool passed() const noexcept {
    return lost + duplicated + reordered + foreign + split_keys == 0;
  }
};

// Matches what a rehearsal reads back with what was acknowledged, at two bits a record.
//
// The stream is sent twice, and each record's value starts with its number in the whole run. A key
// on one partition is in order if that partition's numbers rise.
class rehearsal_ledger {
 public:
  static constexpr std::size_t stamp_size = sizeof(std::uint64_t) + sizeof(key_id);

  // `records` is the length of the stream.
  rehearsal_ledger(const key_index& keys, std::uint64_t records, partition_count before,
                   partition_count after);

  // Overwrites the first stamp_size bytes.
  static void stamp(std::string& value, std::uint64_t number, key_id key) noexcept;

  void mark_scattered(key_id key);
  void note_acknowledged(std::uint64_t number) noexcept { acknowledged_[number] = true; }
  void note_read(const fetched_record& record);

  [[nodiscard]] const landings& before() const noexcept { return landed_[0]; }
  [[nodiscard]] const landings& after() const noexcept { return landed_[1]; }
  [[nodiscard]] delivery_audit audit(bool keys_must_stay_together) const;

 private:
  const key_index* keys_;
  std::uint64_t records_;
  std::array<landings, 2> landed_;
  std::vector<bool> acknowledged_;
  std::vector<bool> read_;
  std::vector<std::uint64_t> highest_read_;  // for each partition
  delivery_audit faults_;
};

}  // namespace keyway
