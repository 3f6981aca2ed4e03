// A rehearsal starts each value with a stamp, so that a reader can tell which record it has.
#pragma once

#include <cstring>
#include <keyway/reader.hpp>

#include "placement/key_index.hpp"

namespace keyway {

struct record_stamp {
  static constexpr std::size_t size = sizeof(std::uint64_t) + sizeof(key_id);

  // Records are numbered in the order of sending.
  std::uint64_t number;
  key_id key;

  // Overwrites the first `size` bytes of `value`.
  void write_to(std::string& value) const noexcept { std::memcpy(value.data(), this, size); }

  // Returns none if the record's value is too short to have a stamp.
  [[nodiscard]] static std::optional<record_stamp> of(const consumed_record& record) noexcept {
    if (!record.value || record.value->size() < size) return std::nullopt;
    record_stamp stamp{};
    std::memcpy(&stamp, record.value->data(), size);
    return stamp;
  }
};

}  // namespace keyway
