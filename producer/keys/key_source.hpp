// Defines the stream of key batches that every input provides.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <keyway/partitioner.hpp>
#include <memory>
#include <string>
#include <vector>

#include "keys/record_time.hpp"

namespace keyway {

inline constexpr std::size_t max_key_size = 1U << 20U;

// All inputs together may have this many records and this many bytes, so no sum can overflow.
inline constexpr std::uint64_t max_input_total = 1'000'000'000'000'000'000;
inline constexpr const char* too_large_a_total =
    "the records or their bytes add up to more than 1e18: check --count-field and --size-field";

// A batch holds consecutive rows of an input. Its keys point into its own storage, or into `input`.
struct key_batch {
  std::uint64_t number = 0;  // A batch that comes later in the input has a higher number.
  std::vector<key_view> keys;
  std::vector<std::uint64_t> counts;  // It is empty if every row is one record.
  // Each is the key and value bytes of all a row's records. It is empty without `with_sizes`.
  std::vector<std::uint64_t> bytes;
  // Both are empty unless `places_below` is set and the input has partitions.
  std::vector<std::int32_t> partitions;
  std::vector<record_time> timestamps;
  std::string_view unread_time;  // This is the text of the first time that neither order can read.
  std::vector<char> text;
  std::deque<std::string> decoded;
  std::shared_ptr<const void> input;  // It keeps the input open.

  [[nodiscard]] std::uint64_t count(std::size_t row) const noexcept {
    return counts.empty() ? 1 : counts[row];
  }

  // Stores a key whose bytes are not in `text`, such as a key that had escapes.
  [[nodiscard]] key_view keep(std::string key) {
    return key_view(decoded.emplace_back(std::move(key)));
  }

  void clear() noexcept {
    keys.clear();
    counts.clear();
    bytes.clear();
    partitions.clear();
    timestamps.clear();
    unread_time = {};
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
  // std::invalid_argument on bad input. Any threads may call it at once, each with its own batch.
  // Rows come in the input's order only if one thread reads them.
  virtual bool next(key_batch& batch) = 0;

  // Returns the share that has been read, or 0 if it is unknown. Any threads may call it at once.
  [[nodiscard]] virtual double progress() const noexcept = 0;

  // Call it after every thread has reached the end. Throws std::invalid_argument if the input as a
  // whole is incomplete or empty.
  virtual void finish() const {}

  // Returns what the user should know about how the input was read. Call it after the end.
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }
};

}  // namespace keyway
