// Writes and reads the fields of Kafka's protocol. Later versions of a request have compact
// lengths, and have tagged fields after each structure and in both headers.
#pragma once

#include <librdkafka/rdkafka.h>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/cursor.hpp"

namespace keyway {

class request_body {
 public:
  template <std::integral Number>
  request_body& put(Number number) {
    for (std::size_t left = sizeof(Number); left > 0; --left)
      bytes_ += static_cast<char>(static_cast<std::uint64_t>(number) >> (8 * (left - 1)));
    return *this;
  }
  request_body& put_string(std::string_view text) {
    return put(static_cast<std::int16_t>(text.size())).put_raw(text);
  }
  request_body& put_bytes(std::string_view text) {
    return put(static_cast<std::int32_t>(text.size())).put_raw(text);
  }
  request_body& put_varint(std::size_t number) {
    for (; number >= 0x80; number >>= 7U) put(static_cast<std::uint8_t>(number | 0x80U));
    return put(static_cast<std::uint8_t>(number));
  }
  request_body& put_compact_length(std::size_t length) { return put_varint(length + 1); }
  request_body& put_compact_string(std::string_view text) {
    return put_compact_length(text.size()).put_raw(text);
  }
  request_body& put_no_tags() { return put(std::uint8_t{0}); }
  request_body& put_raw(std::string_view text) {
    bytes_ += text;
    return *this;
  }

  [[nodiscard]] const std::string& bytes() const noexcept { return bytes_; }

 private:
  std::string bytes_;
};

// A null field is returned as empty.
template <std::signed_integral Length>
std::string_view take_sized(cursor& input) noexcept {
  const auto size = input.big_endian<Length>();
  return size == -1 ? std::string_view() : input.bytes(size);
}

inline std::string_view take_string(cursor& input) noexcept {
  return take_sized<std::int16_t>(input);
}

inline rd_kafka_resp_err_t take_error(cursor& input) noexcept {
  return static_cast<rd_kafka_resp_err_t>(input.big_endian<std::int16_t>());
}

template <class Take>
void take_array(cursor& input, const Take& take_item) {
  for (auto left = input.big_endian<std::int32_t>(); left > 0 && !input.has_failed(); --left)
    take_item();
}

inline std::int64_t take_varint(cursor& input) noexcept {
  // This varint is unsigned, so the zigzag decoding is undone.
  const std::int64_t number = input.zigzag();
  if (number < INT32_MIN || number > INT32_MAX) input.fail("");
  return input.has_failed() ? 0 : std::max(2 * number, (-2 * number) - 1);
}

// A null string is returned as empty.
inline std::string_view take_compact_string(cursor& input) noexcept {
  return input.bytes(std::max<std::int64_t>(take_varint(input) - 1, 0));
}

template <class Take>
void take_compact_array(cursor& input, const Take& take_item) {
  for (std::int64_t left = take_varint(input) - 1; left > 0 && !input.has_failed(); --left)
    take_item();
}

inline void skip_compact_strings(cursor& input, int count) noexcept {
  while (count-- > 0) take_compact_string(input);
}

inline void skip_tags(cursor& input) noexcept {
  for (std::int64_t left = take_varint(input); left > 0 && !input.has_failed(); --left) {
    take_varint(input);
    input.skip(take_varint(input));
  }
}

struct api {
  std::int16_t key;
  std::int16_t version;
};

// Every broker from Kafka 2.1 to 4.x has these.
inline constexpr api fetch_api{.key = 1, .version = 10};
inline constexpr api sasl_handshake_api{.key = 17, .version = 1};
inline constexpr api versions_api{.key = 18, .version = 0};
inline constexpr api sasl_authenticate_api{.key = 36, .version = 0};

}  // namespace keyway
