// Writes version 2 of Kafka's record batches, as a transactional producer sends them.
#pragma once

#include <array>
#include <string>

#include "kafka/direct/fetcher.hpp"

namespace keyway {

// A codec's index is its number in a batch's attributes.
inline constexpr std::array<std::string_view, 5> codec_names{"none", "gzip", "snappy", "lz4",
                                                             "zstd"};

// A record's body is its key, value and headers. No batch or offset changes those bytes.
[[nodiscard]] inline std::size_t largest_body(const record_view& record) noexcept {
  constexpr std::size_t two_lengths = 10;
  return record.size_with_headers() + two_lengths;
}
// `room` must have largest_body() bytes. The key starts at `key_start` in the result.
std::string_view write_body(const record_view& record, char* room, std::uint8_t& key_start);

struct producer_identity {
  std::int64_t id = -1;
  std::int16_t epoch = -1;
};

class record_batch {
 public:
  explicit record_batch(std::size_t expected_bytes);

  void add(std::int64_t timestamp, std::string_view body);
  // This comes after the last add(), and before stamp().
  void compress(unsigned codec);
  // Writes the header, which makes bytes() a whole batch.
  void stamp(producer_identity producer, std::int32_t sequence);

  [[nodiscard]] std::int32_t records() const noexcept { return records_; }
  [[nodiscard]] std::string_view bytes() const noexcept { return bytes_; }

 private:
  std::string bytes_;
  std::int32_t records_ = 0;
  std::int64_t first_timestamp_ = 0;
  std::int64_t latest_timestamp_ = INT64_MIN;
  unsigned codec_ = 0;
};

}  // namespace keyway
