// Kafka's big-endian fields, in the request versions that have no tagged ones.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include "decode/cursor.hpp"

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
  request_body& put_raw(std::string_view text) {
    bytes_ += text;
    return *this;
  }

  [[nodiscard]] const std::string& bytes() const noexcept { return bytes_; }

 private:
  std::string bytes_;
};

// Empty if it is null.
template <std::signed_integral Length>
[[nodiscard]] std::string_view take_sized(cursor& input) noexcept {
  const auto size = input.big_endian<Length>();
  return size == -1 ? std::string_view() : input.bytes(size);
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
