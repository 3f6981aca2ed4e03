// Reads numbers and byte strings from binary data that may be damaged.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace keyway {

// After a failure, a cursor stays at the end and returns zeros and empty bytes, so a parser needs
// to check only once. It never throws, because every record of a topic may be undecodable.
class cursor {
 public:
  explicit cursor(std::string_view bytes) noexcept
      : at_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  [[nodiscard]] std::size_t left() const noexcept { return static_cast<std::size_t>(end_ - at_); }
  [[nodiscard]] std::string_view rest() const noexcept { return {at_, left()}; }
  [[nodiscard]] bool has_failed() const noexcept { return failure_ != nullptr; }
  // Returns the cause of the first failure, or null.
  [[nodiscard]] const char* failure() const noexcept { return failure_; }

  void fail(const char* cause) noexcept {
    if (failure_ == nullptr) failure_ = cause;
    at_ = end_;
  }

  [[nodiscard]] std::string_view bytes(std::int64_t size) noexcept {
    if (static_cast<std::uint64_t>(size) > left()) [[unlikely]] {
      fail("a length is negative, or runs past the record's end");
      return {};
    }
    const char* start = at_;
    at_ += size;
    return {start, static_cast<std::size_t>(size)};
  }

  void skip(std::int64_t size) noexcept { static_cast<void>(bytes(size)); }

  template <std::integral Number>
  [[nodiscard]] Number big_endian() noexcept {
    std::uint64_t number = 0;
    for (const char byte : bytes(sizeof(Number)))
      number = (number << 8U) | static_cast<std::uint8_t>(byte);
    return static_cast<Number>(number);
  }

  // Reads the signed varint that both Kafka's records and Avro use.
  [[nodiscard]] std::int64_t zigzag() noexcept {
    const std::uint64_t number = varint();
    return static_cast<std::int64_t>((number >> 1U) ^ (0 - (number & 1U)));
  }

  [[nodiscard]] std::uint64_t varint() noexcept {
    // Most varints have one or two bytes.
    if (left() >= 2) [[likely]] {
      const std::uint64_t low = static_cast<std::uint8_t>(at_[0]);
      const std::uint64_t high = static_cast<std::uint8_t>(at_[1]);
      if (low < 0x80) {
        ++at_;
        return low;
      }
      if (high < 0x80) {
        at_ += 2;
        return (low - 0x80) | (high << 7U);
      }
    }
    std::uint64_t number = 0;
    for (unsigned shift = 0; at_ != end_ && shift < 64; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(*at_++);
      number |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return number;
    }
    fail("a number is too long, or runs past the record's end");
    return 0;
  }

 private:
  const char* at_;
  const char* end_;
  const char* failure_ = nullptr;
};

}  // namespace keyway
