#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <unordered_map>
#include <vector>

#include "placement/key_index.hpp"

namespace keyway {

// In milliseconds since 1970.
struct time_span {
  std::int64_t first = INT64_MAX;
  std::int64_t last = -1;

  // Of one record, whose timestamp is negative if it has none.
  [[nodiscard]] static time_span at(std::int64_t timestamp) noexcept {
    return timestamp < 0 ? time_span() : time_span{.first = timestamp, .last = timestamp};
  }
  [[nodiscard]] bool is_known() const noexcept { return last >= 0; }
  void add(time_span other) noexcept {
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }
};

// The records of one key on one partition.
struct key_place {
  key_id key;
  std::int32_t partition;
  std::uint64_t records = 0;
  std::uint64_t bytes = 0;  // of keys and values; 0 where they are not known
  time_span when = {};
  // The last of them was appended no earlier than this: the latest timestamp up to it in its log.
  std::int64_t appended = -1;
};

struct too_many_keys : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

// Where records really are.
class key_places {
 public:
  key_places() = default;
  explicit key_places(std::size_t memory) : memory_(memory) {}

  // Throws too_many_keys once the memory is used up. `offset` is negative if it is not known.
  void add(key_view key, partition_id partition, std::uint64_t records, std::int64_t timestamp,
           std::uint64_t bytes = 0, std::int64_t offset = -1);

  [[nodiscard]] const key_index& keys() const noexcept { return keys_; }
  // In the order of first sight, with null keys under null_key_id.
  [[nodiscard]] const std::vector<key_place>& all() const noexcept { return places_; }
  [[nodiscard]] std::int32_t highest_partition() const noexcept { return highest_partition_; }

 private:
  struct log_clock {
    std::int64_t offset = -1;
    std::int64_t latest = -1;  // of the timestamps that were seen up to that offset
  };

  [[nodiscard]] key_place& place_of(key_id key, std::int32_t partition);

  std::size_t memory_ = std::size_t{2} << 30U;
  key_index keys_;
  std::vector<key_place> places_;
  std::vector<std::uint32_t> first_places_;                        // by key
  std::unordered_map<std::uint64_t, std::uint32_t> other_places_;  // by key and partition
  std::unordered_map<std::int32_t, log_clock> clocks_;             // by partition
  std::int32_t highest_partition_ = -1;
};

}  // namespace keyway
