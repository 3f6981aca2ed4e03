// Collects which partitions each key's records are really on, and when they were written.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <unordered_map>
#include <vector>

#include "placement/key_index.hpp"
#include "placement/order_sample.hpp"

namespace keyway {

// The times are in milliseconds since 1970.
struct time_span {
  std::int64_t first = INT64_MAX;
  std::int64_t last = -1;

  // Returns the span of one record. A negative timestamp means that it has none.
  [[nodiscard]] static time_span at(std::int64_t timestamp) noexcept {
    return timestamp < 0 ? time_span() : time_span{.first = timestamp, .last = timestamp};
  }
  [[nodiscard]] bool is_known() const noexcept { return last >= 0; }
  void add(time_span other) noexcept {
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }
};

// A place is the records of one key on one partition.
struct key_place {
  key_id key;
  std::int32_t partition;
  std::uint64_t records = 0;
  std::uint64_t bytes = 0;  // This counts keys and values. It is 0 if their sizes are not known.
  time_span when = {};
  // The last record was appended no earlier than this time, which is the latest timestamp up to
  // that record in its partition.
  std::int64_t appended = -1;

  [[nodiscard]] volume size(bool weighs_bytes) const noexcept {
    return {.records = records, .load = weighs_bytes ? bytes : records};
  }
};

struct too_many_keys : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

class key_places {
 public:
  key_places() = default;
  explicit key_places(std::size_t memory) : memory_(memory) {}

  // From now on, order() keeps a sample of the records for balancer::set_order().
  void keep_order() { order_.emplace(32, memory_); }
  [[nodiscard]] const order_sample* order() const noexcept { return order_ ? &*order_ : nullptr; }

  // Throws too_many_keys once the memory is used up. `offset` is negative if it is not known.
  // Returns the place's index in all().
  std::size_t add(const key_index::lookup& key, partition_id partition, std::uint64_t records,
                  std::int64_t timestamp, std::uint64_t bytes = 0, std::int64_t offset = -1);
  std::size_t add(key_view key, partition_id partition, std::uint64_t records,
                  std::int64_t timestamp, std::uint64_t bytes = 0, std::int64_t offset = -1) {
    return add(keys_.fetch_slot(key), partition, records, timestamp, bytes, offset);
  }

  // Calls visit(row, lookup) for each key in turn, and meanwhile prefetches what add() will need
  // for the keys that follow.
  template <class Visit>
  void look_ahead(std::span<const key_view> keys, Visit visit) const {
    constexpr std::size_t lead = 16;
    std::array<key_index::lookup, 4 * lead> ahead{};
    for (std::size_t step = 0; step < keys.size() + (3 * lead); ++step) {
      if (step + lead < keys.size()) __builtin_prefetch(keys[step + lead].data());
      if (step < keys.size()) ahead[step % ahead.size()] = keys_.fetch_slot(keys[step]);
      if (keys_.size() > 0) {
        key_index::lookup& early = ahead[(step - lead) % ahead.size()];
        keys_.fetch_entry(early);
        __builtin_prefetch(&first_places_[early.guess]);
        const key_index::lookup& late = ahead[(step - (2 * lead)) % ahead.size()];
        keys_.fetch_text(late);
        __builtin_prefetch(&places_[first_places_[late.guess]].key);
        __builtin_prefetch(&places_[first_places_[late.guess]].appended);
      }
      if (const std::size_t row = step - (3 * lead); row < keys.size())
        visit(row, ahead[row % ahead.size()]);
    }
  }

  // Replaces the times of each place. The places past the end of `times` are left with none.
  void set_times(std::span<const time_span> times);

  [[nodiscard]] const key_index& keys() const noexcept { return keys_; }
  // The places are in the order in which they were first seen. Null keys have null_key_id.
  [[nodiscard]] const large_vector<key_place>& all() const noexcept { return places_; }
  [[nodiscard]] std::int32_t highest_partition() const noexcept { return highest_partition_; }

 private:
  struct log_clock {
    std::int64_t offset = -1;
    std::int64_t latest = -1;  // This is the latest timestamp up to that offset.
  };

  [[nodiscard]] key_place& place_of(key_id key, std::int32_t partition);

  std::size_t memory_ = std::size_t{2} << 30U;
  key_index keys_;
  large_vector<key_place> places_;
  large_vector<std::uint32_t> first_places_;  // This is indexed by key.

  // This is indexed by key and partition.
  std::unordered_map<std::uint64_t, std::uint32_t> other_places_;
  std::unordered_map<std::int32_t, log_clock> clocks_;  // This is indexed by partition.
  std::int32_t highest_partition_ = -1;
  std::optional<order_sample> order_;
};

}  // namespace keyway
