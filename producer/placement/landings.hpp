// Records where records landed at one partition count, one record at a time.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "placement/key_index.hpp"
#include "placement/placement.hpp"

namespace keyway {

class landings {
 public:
  explicit landings(partition_count count, bool weighs_bytes = false)
      : records_(count.unsigned_value()),
        bytes_(weighs_bytes ? records_.size() : 0),
        homeless_load_(records_.size()) {}

  // `partition` must be within the count.
  void add(key_id key, partition_id partition, std::uint64_t bytes = 0);

  // Marks a key as having no partition of its own, even if its few records happen to share one.
  void mark_scattered(key_id key);

  // The result is empty if the key landed on several partitions, or on none.
  [[nodiscard]] std::optional<partition_id> home_of(key_id key) const noexcept;

  [[nodiscard]] partition_count count() const noexcept {
    return partition_count(static_cast<std::int32_t>(records_.size()));
  }
  // Counts the keys that landed on several partitions without being marked first.
  [[nodiscard]] std::uint64_t split_keys() const noexcept { return split_keys_; }

  // Counts the records of the keys that have one partition in `today` but not here.
  [[nodiscard]] std::uint64_t unordered_since(const landings& today, const key_index& keys) const;

  // Moves are counted against `start` and `today`. Pass null where a comparison has no meaning.
  [[nodiscard]] placement summarize(const key_index& keys, const stream_summary& stream,
                                    const landings* start, const landings* today = nullptr) const;

 private:
  static constexpr std::int32_t unseen = -1;
  static constexpr std::int32_t scattered = -2;

  std::int32_t& home(key_id key);

  std::vector<std::uint64_t> records_;
  std::vector<std::uint64_t> bytes_;
  std::vector<std::uint64_t> homeless_load_;
  std::vector<std::int32_t> homes_;
  std::uint64_t split_keys_ = 0;
};

}  // namespace keyway
