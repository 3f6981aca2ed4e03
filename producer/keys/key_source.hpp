#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <keyway/partitioner.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace keyway {

inline constexpr std::size_t max_key_size = 1U << 20U;

// The most records, and the most bytes, in all inputs together: no sum of them can overflow.
inline constexpr std::uint64_t max_input_total = 1'000'000'000'000'000'000;
inline constexpr const char* too_large_a_total =
    "the records or their bytes add up to more than 1e18: check --count-field and --size-field";

// Consecutive rows of an input. Its keys point into its own storage.
struct key_batch {
  std::vector<key_view> keys;
  std::vector<std::uint64_t> counts;  // records in each row; empty if every row is one record
  // Bytes of key and value, over all of a row's records; empty unless sizes were asked for.
  std::vector<std::uint64_t> bytes;
  // Both empty unless places were asked for, and the input has them. A missing timestamp is -1.
  std::vector<std::int32_t> partitions;
  std::vector<std::int64_t> timestamps;
  std::vector<char> text;
  std::deque<std::string> decoded;

  [[nodiscard]] std::uint64_t count(std::size_t row) const noexcept {
    return counts.empty() ? 1 : counts[row];
  }

  // For a key that is not in `text` as it stands.
  [[nodiscard]] key_view keep(std::string key) {
    return key_view(decoded.emplace_back(std::move(key)));
  }

  void clear() noexcept {
    keys.clear();
    counts.clear();
    bytes.clear();
    partitions.clear();
    timestamps.clear();
    decoded.clear();
  }
};

class key_source {
 public:
  key_source() = default;
  key_source(const key_source&) = delete;
  key_source& operator=(const key_source&) = delete;
  virtual ~key_source() = default;

  // Refills the batch, perhaps with no rows, or returns false at the end. Throws
  // std::invalid_argument on bad input.
  // Threads: any, concurrently, each with its own batch. One thread alone sees the input's order.
  virtual bool next(key_batch& batch) = 0;

  // The share that has been read, or 0 where that cannot be known. Threads: any, concurrently.
  [[nodiscard]] virtual double progress() const noexcept = 0;

  // Call it once every thread has reached the end. Throws std::invalid_argument if the input as a
  // whole is of no use.
  virtual void finish() const {}

  // What the user should know about how the input was read. Call it after the end.
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }
};

}  // namespace keyway
