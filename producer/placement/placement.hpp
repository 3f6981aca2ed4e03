// Describes where a stream's records go. A plan predicts this, and a rehearsal measures it.
#pragma once

#include <cstdint>
#include <keyway/partitioner.hpp>
#include <optional>
#include <string>
#include <vector>

namespace keyway {

inline constexpr std::int32_t max_partitions = 2'000'000;

// `load` is the number of records again, or their bytes if bytes are weighed.
struct volume {
  std::uint64_t records = 0;
  std::uint64_t load = 0;

  volume& operator+=(volume other) noexcept {
    records += other.records;
    load += other.load;
    return *this;
  }
};

struct hot_key {
  std::string key;
  volume size;
  std::string decoded = {};  // This is the key as JSON, if it is registry-encoded.

  [[nodiscard]] const std::string& label() const noexcept {
    return decoded.empty() ? key : decoded;
  }
};

// A profile says enough about the keys' loads to predict the skew of an ideal hash.
struct load_profile {
  std::vector<std::uint64_t> heaviest;  // The heaviest is first.
  double squares_of_the_rest = 0;
};

// A stream has an estimate only if its keys did not fit in memory.
struct estimate {
  std::uint64_t sampling_step = 1;   // At worst, one key in this many was counted.
  std::uint64_t hot_load_error = 0;  // A hot key's load may be too low by this much.

  // Returns half the width of a 95% confidence interval around a number of keys.
  [[nodiscard]] std::uint64_t error_of(std::uint64_t keys) const noexcept;
};

struct stream_summary {
  bool weighs_bytes = false;
  volume total;
  volume keyless;
  std::uint64_t distinct_keys = 0;  // The null key is not counted.
  std::vector<hot_key> hottest;
  load_profile profile;
  std::optional<estimate> estimated;
};

// Keys without a single partition, such as null or spread keys, never count as moved.
struct relocation {
  std::uint64_t keys = 0;
  std::uint64_t records = 0;
  std::uint64_t keys_between_old = 0;

  struct step {
    partition_id from;
    partition_id to;
  };

  void add(step key, std::uint64_t key_records, partition_count starting_count) noexcept {
    if (key.from == key.to) return;
    *this += {.keys = 1,
              .records = key_records,
              .keys_between_old = starting_count.contains(key.to) ? 1U : 0U};
  }

  relocation& operator+=(const relocation& other) noexcept;
  friend bool operator==(const relocation&, const relocation&) = default;
};

// A placement is the result of one partitioner at one count.
struct placement {
  std::vector<std::uint64_t> records_per_partition;
  std::vector<std::uint64_t> bytes_per_partition;  // This is empty unless bytes are weighed.
  std::uint64_t busiest_keyed_load = 0;            // This leaves out null and spread keys.
  // This compares with the same partitioner at the starting count. It is empty at that count, and
  // if keys are ignored.
  std::optional<relocation> moved;
  // This compares with today's partitioner at the starting count. It is empty if either partitioner
  // ignores keys.
  std::optional<relocation> moved_from_today;
  // These are the records that moved from today's partition, by destination.
  std::vector<std::uint64_t> arrived_per_partition;
  // These records' keys have one partition today, but not here.
  std::uint64_t unordered_records = 0;
  // An entry is empty if its key has several partitions.
  std::vector<std::optional<partition_id>> hottest_keys;

  [[nodiscard]] partition_count count() const noexcept {
    return partition_count(static_cast<std::int32_t>(records_per_partition.size()));
  }
  [[nodiscard]] const std::vector<std::uint64_t>& loads() const noexcept {
    return bytes_per_partition.empty() ? records_per_partition : bytes_per_partition;
  }
  [[nodiscard]] std::uint64_t records() const noexcept;
  [[nodiscard]] double busiest_share() const noexcept;
  // The mean includes empty partitions.
  [[nodiscard]] double busiest_over_mean() const noexcept {
    return busiest_share() * count().value();
  }
  [[nodiscard]] std::int64_t empty_partitions() const noexcept;
};

// A scenario has one partitioner's placement at each count, with the starting count first.
struct scenario {
  std::string partitioner;
  std::vector<placement> placements;
};

// Returns the share of the load that must move for the new partitions to get an even part.
[[nodiscard]] double least_moved_share(partition_count from, partition_count to) noexcept;

// Returns 0 if `whole` is 0.
[[nodiscard]] inline double share_of(std::uint64_t part, std::uint64_t whole) noexcept {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace keyway
