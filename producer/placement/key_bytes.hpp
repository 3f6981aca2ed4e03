// Hashes and compares keys for the tables that count them. Keys of 4 to 16 bytes all take one path,
// because a branch on their size would often be mispredicted.
#pragma once

#include <cstdint>
#include <cstring>
#include <keyway/partitioner.hpp>

#include "hashing/xxhash.hpp"

namespace keyway {

// Four overlapping reads cover any key of 4 to 16 bytes.
struct short_key {
  [[nodiscard]] static bool fits(std::size_t size) noexcept { return size - 4 <= 12; }

  short_key(const std::uint8_t* bytes, std::size_t size) noexcept
      : front(pair_of(bytes, bytes + (size / 8 * 4))),
        back(pair_of(bytes + size - 4, bytes + size - 4 - (size / 8 * 4))) {}

  [[nodiscard]] static std::uint64_t pair_of(const std::uint8_t* high,
                                             const std::uint8_t* low) noexcept {
    return (std::uint64_t{load_little32(high)} << 32U) | load_little32(low);
  }

  std::uint64_t front;
  std::uint64_t back;
};

[[nodiscard]] inline std::uint64_t mixed_words(std::uint64_t front, std::uint64_t back,
                                               std::size_t size) noexcept {
  const auto folded_product = [](std::uint64_t left, std::uint64_t right) {
    const __uint128_t product = static_cast<__uint128_t>(left) * right;
    return static_cast<std::uint64_t>(product ^ (product >> 64U));
  };
  // The constants are odd, with their bits well mixed, and are unlike any text.
  const std::uint64_t mixed =
      folded_product(front ^ 0xbf58476d1ce4e5b9U, back ^ 0x94d049bb133111ebU);
  return folded_product(mixed + size, 0x9e3779b97f4a7c15U);
}

[[nodiscard]] inline std::uint64_t table_hash(key_view key) noexcept {
  if (!short_key::fits(key.size())) return xxh3(key.bytes());
  const short_key words(key.data(), key.size());
  return mixed_words(words.front, words.back, key.size());
}

// The result is never 0, because 0 marks a free slot.
[[nodiscard]] constexpr std::uint32_t slot_hash(std::uint64_t table_hash_of_key) noexcept {
  return static_cast<std::uint32_t>(table_hash_of_key) | (1U << 31U);
}

// Most keys are short enough that calling memcmp() would cost more than comparing.
[[nodiscard]] inline bool same_key(key_view left, key_view right) noexcept {
  const std::size_t size = left.size();
  if (size != right.size()) return false;
  if (short_key::fits(size)) {
    const short_key one(left.data(), size);
    const short_key other(right.data(), size);
    return ((one.front ^ other.front) | (one.back ^ other.back)) == 0;
  }
  if (size < 4 || size > 48) return std::memcmp(left.data(), right.data(), size) == 0;
  const auto same_at = [&](std::size_t at) {
    return std::memcmp(left.data() + at, right.data() + at, 16) == 0;
  };
  return same_at(0) && same_at((size - 16) / 2) && same_at(size - 16);
}

}  // namespace keyway
