// Places records without looking at their keys. Any thread may call these classes.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <keyway/partitioner.hpp>
#include <mutex>

#include "hashing/split_mix.hpp"

namespace keyway {

// Takes the available slots of a list in turn.
class rotation {
 public:
  explicit rotation(std::uint64_t first_turn = 0) noexcept : turn_(first_turn) {}

  // If no slot is available, the rotation uses all slots.
  template <class IsAvailable>
  std::uint32_t next(std::uint32_t slots, IsAvailable is_available) noexcept {
    const auto first =
        static_cast<std::uint32_t>(turn_.fetch_add(1, std::memory_order_relaxed) % slots);
    for (std::uint32_t skipped = 0; skipped < slots; ++skipped) {
      const std::uint32_t slot = first + skipped - (first + skipped < slots ? 0 : slots);
      if (!is_available(slot)) continue;
      // We consume the skipped turns, or this slot would also get their records.
      if (skipped > 0) turn_.fetch_add(skipped, std::memory_order_relaxed);
      return slot;
    }
    return first;
  }

  partition_id next(partition_count count, const record& rest) noexcept;

 private:
  std::atomic<std::uint64_t> turn_;
};

inline constexpr option sticky_bytes_option = integer_option(
    "bytes",
    "Sticky placement moves to the next partition after this many bytes of keys and values.",
    "16384", 1, 1 << 30);
inline constexpr option sticky_records_option =
    integer_option("records",
                   "Sticky placement moves to the next partition after this many records, if their "
                   "sizes are unknown.",
                   "100", 1, 1 << 30);

struct sticky_limits {
  std::int64_t bytes;
  std::int64_t records;

  [[nodiscard]] static sticky_limits from(const setup& settings);
};

// Gives each available partition an equal run of bytes in turn, so that batches fill.
class sticky_runs {
 public:
  sticky_runs(sticky_limits limits, std::uint64_t seed) noexcept;

  partition_id next(partition_count count, const record& rest) noexcept;

 private:
  sticky_limits limits_;
  rotation rotation_;
  std::mutex mutex_;
  partition_id current_ = no_partition;
  std::int64_t bytes_ = 0;
  std::int64_t unsized_records_ = 0;
};

// Draws evenly among the available partitions.
class random_draws {
 public:
  explicit random_draws(std::uint64_t seed) noexcept : state_(seed) {}

  partition_id next(partition_count count, const record& rest) noexcept;

 private:
  std::uint32_t below(std::uint32_t bound) noexcept;

  std::atomic<std::uint64_t> state_;
};

// Keeps one random partition for a span of time, as librdkafka does.
class timed_runs {
 public:
  static constexpr std::int64_t librdkafka_span_ms = 10;

  timed_runs(host owner, std::int64_t span_ms) noexcept
      : host_(owner), span_ms_(span_ms), draws_(owner.seed()) {}

  partition_id next(partition_count count, const record& rest) noexcept;

 private:
  host host_;
  std::int64_t span_ms_;
  random_draws draws_;
  std::mutex mutex_;
  partition_id current_ = no_partition;
  std::int64_t drawn_at_ms_ = 0;
};

// Returns a random first turn, so that producers that start together do not move in step. The
// number is small enough that the counter does not wrap.
[[nodiscard]] constexpr std::uint64_t first_turn(std::uint64_t seed) noexcept {
  return split_mix(seed).next() >> 33U;
}

}  // namespace keyway
