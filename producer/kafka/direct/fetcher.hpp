// Reading one range of one partition, with no group and no prefetch past what is asked for.
#pragma once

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

// A length of -1, or a length and its bytes, as inside a record.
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
  std::string_view encoded_headers;  // as in Kafka's record format

  // visit(name, nullable value)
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

// Gets the next records, valid during the call, and the offset below which no other is left.
// Returns whether it wants more.
using record_sink = std::function<bool(std::span<const record_view>, std::int64_t next_offset)>;

struct fetch_failure : std::runtime_error {
  enum class kind : std::uint8_t { passing, out_of_range, bad_batch };

  fetch_failure(kind type, const std::string& message, std::int64_t next = 0)
      : std::runtime_error(message), cause(type), next_offset(next) {}
  explicit fetch_failure(const std::string& message) : fetch_failure(kind::passing, message) {}

  kind cause;
  std::int64_t next_offset;  // after a bad batch
};

// For one thread.
class fetcher {
 public:
  fetcher() = default;
  fetcher(const fetcher&) = delete;
  fetcher& operator=(const fetcher&) = delete;
  virtual ~fetcher() = default;

  // Hands over what one fetch brings, which may be nothing. Throws fetch_failure, or
  // std::runtime_error where trying again is of no use.
  virtual void fetch(std::int32_t partition, std::int64_t offset, const record_sink& sink) = 0;

  // The end of the last pause that a broker has imposed for a quota, or long ago.
  [[nodiscard]] virtual std::chrono::steady_clock::time_point throttled_until() const noexcept = 0;
};

}  // namespace keyway
