// A fetcher reads one range of one partition, without joining a group.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/cursor.hpp"

namespace keyway {

using nullable_bytes = std::optional<std::string_view>;

// Reads a field of a record: either the length -1 for null, or a length and its bytes.
inline void take_nullable(cursor& input, nullable_bytes& taken) noexcept {
  if (const std::int64_t size = input.zigzag(); size == -1) {
    taken.reset();
  } else {
    taken.emplace(input.bytes(size));
  }
}

struct record_view {
  std::int64_t offset = 0;
  std::int64_t timestamp = -1;
  nullable_bytes key;
  nullable_bytes value;
  // The headers stay in Kafka's record format.
  std::string_view encoded_headers;

  [[nodiscard]] std::size_t size() const noexcept {
    return key.value_or("").size() + value.value_or("").size();
  }
  [[nodiscard]] std::size_t size_with_headers() const noexcept {
    return size() + encoded_headers.size();
  }

  // Calls visit(name, value) for each header. A value may be null.
  template <class Visit>
  void for_each_header(const Visit& visit) const {
    cursor input(encoded_headers);
    for (std::int64_t left = input.zigzag(); left > 0; --left) {
      const std::string_view name = input.bytes(input.zigzag());
      nullable_bytes header;
      take_nullable(input, header);
      if (input.has_failed()) return;
      visit(name, header);
    }
  }
};

// A sink gets the next records, which are valid during the call. Every record below `next_offset`
// has then been handed over. It returns whether it wants more.
using record_sink = std::function<bool(std::span<const record_view>, std::int64_t next_offset)>;

struct fetch_failure : std::runtime_error {
  enum class kind : std::uint8_t { passing, out_of_range, bad_batch };

  fetch_failure(kind type, const std::string& message, std::int64_t next = 0)
      : std::runtime_error(message), cause(type), next_offset(next) {}
  explicit fetch_failure(const std::string& message) : fetch_failure(kind::passing, message) {}

  kind cause;
  // After a bad batch, reading can continue from this offset.
  std::int64_t next_offset;
};

// This stands in for the stop flag where nothing needs to end a wait early.
inline const std::atomic<bool> never_stopped = false;

// Each thread needs its own fetcher.
class fetcher {
 public:
  fetcher() = default;
  fetcher(const fetcher&) = delete;
  fetcher& operator=(const fetcher&) = delete;
  virtual ~fetcher() = default;

  // Hands over the records of one fetch, which may be none. Throws fetch_failure, or
  // std::runtime_error if a retry cannot help.
  virtual void fetch(std::int32_t partition, std::int64_t offset, const record_sink& sink) = 0;

  // Returns the codec of the last compressed batch, 0 if there was none, or none if it cannot tell.
  [[nodiscard]] virtual std::optional<unsigned> last_codec() const noexcept { return std::nullopt; }

  // Returns when the last quota throttle ends. It is long past if there was no throttle.
  [[nodiscard]] auto throttled_until() const noexcept { return throttled_until_; }

 protected:
  std::chrono::steady_clock::time_point throttled_until_;
};

}  // namespace keyway
