// Reads Avro's binary encoding from a record that may be damaged.
#pragma once

#include <bit>

#include "base/cursor.hpp"
#include "decode/avro_schema.hpp"

namespace keyway {

// No record can make this class allocate, recurse or loop out of proportion to the record's size.
class avro_input : public cursor {
 public:
  static constexpr int max_depth = 512;

  explicit avro_input(std::string_view bytes) noexcept
      : cursor(bytes), steps_left_((16 * std::ssize(bytes)) + 65'536) {}

  // Reads a boolean, an int, a long, or the index of an enum's symbol or a union's branch.
  [[nodiscard]] std::int64_t integer(const avro_node& node) noexcept {
    const std::int64_t number =
        node.type == avro_type::boolean ? big_endian<std::uint8_t>() : zigzag();
    if (fits(node, number)) [[likely]]
      return number;
    fail("a number, a symbol or a union's branch is out of range");
    return 0;
  }

  [[nodiscard]] double real(const avro_node& node) noexcept {
    if (node.type == avro_type::float32)
      return std::bit_cast<float>(__builtin_bswap32(big_endian<std::uint32_t>()));
    return std::bit_cast<double>(__builtin_bswap64(big_endian<std::uint64_t>()));
  }

  // Reads bytes, a string or a fixed.
  [[nodiscard]] std::string_view contents(const avro_node& node) noexcept {
    return bytes(node.type == avro_type::fixed ? node.size : zigzag());
  }

  // Calls visit(index) for each item of an array, or entry of a map.
  template <class Visit>
  void for_each_item(const Visit& visit) {
    std::int64_t index = 0;
    for (std::int64_t count = zigzag(); count != 0; count = zigzag()) {
      // A negative count is followed by the block's size.
      if (count < 0) static_cast<void>(zigzag());
      for (; count != 0 && step(); count += count < 0 ? 1 : -1) visit(index++);
    }
  }

  // Runs visit() one level down, unless that is too deep or the input has failed.
  template <class Visit>
  void nested(const Visit& visit) {
    if (++depth_ > max_depth) fail("it is nested more than 512 levels deep");
    if (step()) visit();
    --depth_;
  }

  void require_end() noexcept {
    if (left() > 0) fail("bytes are left after the schema's last field");
  }

 private:
  static bool fits(const avro_node& node, std::int64_t number) noexcept {
    const auto index = static_cast<std::uint64_t>(number);
    switch (node.type) {
      case avro_type::boolean:
        return index < 2;
      case avro_type::int32:
        return number == static_cast<std::int32_t>(number);
      case avro_type::enumeration:
        return index < node.names.size();
      case avro_type::choice:
        return index < node.children.size();
      default:
        return true;
    }
  }

  // Nulls and empty records take no bytes, so the size alone would not end a huge array of them.
  bool step() noexcept {
    if (--steps_left_ < 0) fail("it declares far more items than it has bytes");
    return !has_failed();
  }

  std::int64_t steps_left_;
  int depth_ = 0;
};

}  // namespace keyway
