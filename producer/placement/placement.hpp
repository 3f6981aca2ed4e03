// What a plan predicts and a rehearsal measures.
#pragma once

#include <cstdint>
#include <keyway/partitioner.hpp>
#include <optional>
#include <string>
#include <vector>

namespace keyway {

inline constexpr std::int32_t max_partitions = 2'000'000;

// Records, and what they weigh: their number again, or their bytes.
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
  std::string decoded = {};  // as JSON, if it is registry-encoded

  [[nodiscard]] const std::string& label() const noexcept {
    return decoded.empty() ? key : decoded;
  }
};

// How the load divides among keys: enough to tell what an ideal hash would make of it.
struct load_profile {
  std::vector<std::uint64_t> heaviest;  // falling
  double squares_of_the_rest = 0;
};

// Set once the keys no longer fitted in memory.
struct estimate {
  std::uint64_t sampling_step = 1;   // at worst, one key in this many was counted
  std::uint64_t hot_load_error = 0;  // a hot key's load may be low by this much

  // Half the width of a 95% interval around a number of keys.
  [[nodiscard]] std::uint64_t error_of(std::uint64_t keys) const noexcept;
};

struct stream_summary {
  bool weighs_bytes = false;
  volume total;
  volume keyless;
  std::uint64_t distinct_keys = 0;  // null is not one
  std::vector<hot_key> hottest;
  load_profile profile;
  std::optional<estimate> estimated;
};

// Keys with no one partition, such as null or spread ones, never count as moved.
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

// One partitioner at one count.
struct placement {
  std::vector<std::uint64_t> records_per_partition;
  std::vector<std::uint64_t> bytes_per_partition;  // empty unless bytes are weighed
  std::uint64_t busiest_keyed_load = 0;            // without null and spread keys
  // Against the same partitioner at the starting count. None there, or if keys are ignored.
  std::optional<relocation> moved;
  // Against today's partitioner at the starting count. None if either ignores keys.
  std::optional<relocation> moved_from_today;
  std::vector<std::uint64_t> arrived_per_partition;  // the records of those keys, by destination
  std::uint64_t unordered_records = 0;  // of keys that have one partition today, and none here
  std::vector<std::optional<partition_id>> hottest_keys;  // none for a key that has several

  [[nodiscard]] partition_count count() const noexcept {
    return partition_count(static_cast<std::int32_t>(records_per_partition.size()));
  }
  [[nodiscard]] const std::vector<std::uint64_t>& loads() const noexcept {
    return bytes_per_partition.empty() ? records_per_partition : bytes_per_partition;
  }
  [[nodiscard]] std::uint64_t records() const noexcept;
  [[nodiscard]] double busiest_share() const noexcept;
  // The mean is over all partitions, empty ones too.
  [[nodiscard]] double busiest_over_mean() const noexcept {
    return busiest_share() * count().value();
  }
  [[nodiscard]] std::int64_t empty_partitions() const noexcept;
};

// One partitioner at each count, the starting count first.
struct scenario {
  std::string partitioner;
  std::vector<placement> placements;
};

// The share of the load that must move for the new partitions to get their even part.
[[nodiscard]] double least_moved_share(partition_count from, partition_count to) noexcept;

// 0 if `whole` is.
[[nodiscard]] inline double share_of(std::uint64_t part, std::uint64_t whole) noexcept {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace keyway
