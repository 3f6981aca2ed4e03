#include "hashing/writer_hashes.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace keyway {
namespace {

// Reads up to `size` bytes from `start` on, as a little-endian number.
std::uint64_t little_from(byte_span key, std::size_t start, std::size_t size) noexcept {
  std::uint64_t word = 0;
  for (std::size_t at = std::min(start + size, key.size()); at > start; --at)
    word = (word << 8U) | key[at - 1];
  return word;
}

std::uint32_t word_from(byte_span key, std::size_t start) noexcept {
  return start + 4 <= key.size() ? load_little32(&key[start])
                                 : static_cast<std::uint32_t>(little_from(key, start, 4));
}

struct lookup2_state {
  void mix() noexcept {
    constexpr std::array<std::array<unsigned, 3>, 3> rounds{
        {{13, 8, 13}, {12, 16, 5}, {3, 10, 15}}};
    for (const auto& shifts : rounds) {
      a = (a - b - c) ^ (c >> shifts[0]);
      b = (b - c - a) ^ (a << shifts[1]);
      c = (c - a - b) ^ (b >> shifts[2]);
    }
  }

  std::uint32_t a;
  std::uint32_t b;
  std::uint32_t c;
};

std::uint32_t murmur3_block(std::uint32_t block) noexcept {
  return std::rotl(block * 0xcc9e2d51U, 15) * 0x1b873593U;
}

std::uint64_t diffused(std::uint64_t word) noexcept {
  constexpr std::uint64_t multiplier = 0x6eed0e9da4d94a4fU;
  word *= multiplier;
  return (word ^ ((word >> 32U) >> (word >> 60U))) * multiplier;
}

}  // namespace

std::uint32_t phash2(byte_span key, std::uint32_t seed) noexcept {
  constexpr std::uint32_t kept_bits = (1U << 27U) - 1;
  if (key.empty()) return seed & kept_bits;
  lookup2_state state{.a = lookup2_ratio, .b = lookup2_ratio, .c = seed};
  for (std::size_t at = 0; at <= key.size(); at += 12) {
    const std::uint32_t third = word_from(key, at + 8);
    state.a += word_from(key, at);
    state.b += word_from(key, at + 4);
    // The last block leaves its lowest byte to the length.
    state.c +=
        at + 12 <= key.size() ? third : (third << 8U) + static_cast<std::uint32_t>(key.size());
    state.mix();
  }
  return state.c & kept_bits;
}

std::uint32_t murmur3(byte_span key, std::uint32_t seed) noexcept {
  std::uint32_t hash = seed;
  std::size_t at = 0;
  for (; at + 4 <= key.size(); at += 4)
    hash = (std::rotl(hash ^ murmur3_block(word_from(key, at)), 13) * 5) + 0xe6546b64U;
  hash ^= murmur3_block(word_from(key, at)) ^ static_cast<std::uint32_t>(key.size());
  hash = (hash ^ (hash >> 16U)) * 0x85ebca6bU;
  hash = (hash ^ (hash >> 13U)) * 0xc2b2ae35U;
  return hash ^ (hash >> 16U);
}

std::uint64_t seahash(byte_span key, std::uint64_t seed) noexcept {
  std::array<std::uint64_t, 4> lanes{0x16f11fe89b0d677cU ^ seed, 0xb480a793d8e6c86cU,
                                     0x6fe2e5aaf078ebc9U, 0x14f994a4c5259381U};
  for (std::size_t at = 0; at < key.size(); at += 8) {
    std::uint64_t& lane = lanes[at / 8 % lanes.size()];
    lane = diffused(lane ^ little_from(key, at, 8));
  }
  return diffused(lanes[0] ^ lanes[1] ^ lanes[2] ^ lanes[3] ^ key.size());
}

std::uint32_t folded_bytes(byte_span key, std::uint32_t seed) noexcept {
  for (std::size_t at = 0; at < key.size(); at += 4) seed ^= __builtin_bswap32(word_from(key, at));
  return seed;
}

std::uint32_t folded_digits(byte_span key, std::uint32_t seed) noexcept {
  unsigned shift = 0;
  for (const std::uint8_t byte : key) {
    const std::uint32_t number = std::uint32_t{byte} - '0';
    const std::uint32_t letter = (byte | 0x20U) - 'a';
    if (number >= 10 && letter >= 6) continue;
    shift = (shift - 4) % 32;
    seed ^= (number < 10 ? number : letter + 10) << shift;
  }
  return seed;
}

}  // namespace keyway
