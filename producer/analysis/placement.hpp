// What a plan predicts and a rehearsal measures.
#pragma once

#include <cstdint>
#include <keyway/partitioner.hpp>
#include <optional>
#include <string>
#include <vector>

namespace keyway {

inline constexpr std::int32_t max_partitions = 2'000'000;

struct hot_key {
  std::string key;
  std::uint64_t records = 0;
};

struct stream_summary {
  std::uint64_t records = 0;
  std::uint64_t null_keys = 0;
  std::uint64_t distinct_keys = 0;  // null is not one
  std::vector<hot_key> hottest;
};

// Against the starting count. Keys with no one partition, such as null or spread ones, never count.
struct relocation {
  std::uint64_t keys = 0;
  std::uint64_t records = 0;
  std::uint64_t keys_between_old = 0;

  struct step {
    partition_id from;
    partition_id to;
  };

  void add(step key, std::uint64_t key_records, partition_count starting_count) noexcept {
    // Without branches, because whether a key moves is as good as random.
    const std::uint64_t moved = key.from != key.to ? 1 : 0;
    keys += moved;
    records += moved * key_records;
    keys_between_old += key.to.value() < starting_count.value() ? moved : 0;
  }

  relocation& operator+=(const relocation& other) noexcept;
  friend bool operator==(const relocation&, const relocation&) = default;
};

// One partitioner at one count.
struct placement {
  std::vector<std::uint64_t> records_per_partition;
  std::optional<relocation> moved;  // none at the starting count, or if keys are ignored
  std::vector<std::optional<partition_id>> hottest_keys;  // none for a key that has several

  [[nodiscard]] partition_count count() const noexcept {
    return partition_count(static_cast<std::int32_t>(records_per_partition.size()));
  }
  [[nodiscard]] std::uint64_t records() const noexcept;
  // The mean is over all partitions, empty ones too.
  [[nodiscard]] double busiest_over_mean() const noexcept;
  [[nodiscard]] std::int64_t empty_partitions() const noexcept;
};

// One partitioner at each count, the starting count first.
struct scenario {
  std::string partitioner;
  std::vector<placement> placements;
};

struct plan_result {
  stream_summary stream;
  std::vector<scenario> scenarios;
};

// The share of the load that must move for the new partitions to get their even part.
[[nodiscard]] double least_moved_share(partition_count from, partition_count to) noexcept;

}  // namespace keyway
