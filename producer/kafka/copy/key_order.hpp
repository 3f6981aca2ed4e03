// Orders and counts the keys that lie on several partitions of the source.
#pragma once

#include <unordered_map>

#include "kafka/copy/source_merge.hpp"
#include "loader/instance.hpp"

namespace keyway {

// A key's home is the partition on which the source's producers put it today.
class key_homes {
 public:
  // Without a partitioner, no key is known to be at home, unless there is only one partition.
  key_homes(std::optional<partitioner> today, partition_count count);

  [[nodiscard]] bool is_at_home(key_view key, std::int32_t partition) const noexcept {
    return count_.value() == 1 || (placer_ && placer_->partition(key, count_).value() == partition);
  }

 private:
  std::optional<partitioner> today_;
  std::optional<instance> placer_;
  partition_count count_;
};

// Sorts each key's records by timestamp, among the places that they already have in the list. Two
// records from one partition never swap. Among equal timestamps, those from the key's home go last.
void order_split_keys(std::span<held_record> records, const key_homes& homes);

// A ledger follows every key. Past `most_keys`, it follows a random share of them.
class key_ledger {
 public:
  explicit key_ledger(const key_homes& homes, std::size_t most_keys = 2'000'000)
      : homes_(&homes), most_keys_(most_keys) {}

  // A phase is the time between two barriers. Phases must come in order. Returns by how many
  // milliseconds the record should have come earlier, which is 0 if it is in order.
  std::int64_t note(const held_record& record, std::size_t phase);
  [[nodiscard]] key_counts counts() const;

 private:
  struct story {
    std::int64_t timestamp = 0;
    std::int64_t offset = -1;
    std::int32_t partition = 0;
    std::uint16_t phase = 0;
    bool is_split : 1 = false;
    bool is_ordered_by_time : 1 = false;
    bool was_at_home : 1 = false;
    bool is_deleted : 1 = false;
  };

  const key_homes* homes_;
  std::size_t most_keys_;
  std::uint64_t sampling_step_ = 1;
  std::unordered_map<std::uint64_t, story> stories_;  // This is indexed by the key's hash.
};

}  // namespace keyway
