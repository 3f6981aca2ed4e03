// Consistent hashes: as `buckets` grows, a word stays where it is or moves to a new bucket.
#pragma once

#include <bit>
#include <cstdint>

#include "hashing/split_mix.hpp"

namespace keyway {

// Lamping and Veach, "A Fast, Minimal Memory, Consistent Hash Algorithm" (2014).
[[nodiscard]] constexpr std::uint32_t jump_hash(std::uint64_t word,
                                                std::uint32_t buckets) noexcept {
  std::int64_t bucket = 0;
  for (std::int64_t next = 0; next < std::int64_t{buckets};) {
    bucket = next;
    word = (word * 2862933555777941757U) + 1;
    const double stride = 0x1p31 / static_cast<double>((word >> 33U) + 1);
    next = static_cast<std::int64_t>(static_cast<double>(bucket + 1) * stride);
  }
  return static_cast<std::uint32_t>(bucket);
}

// Ertl, "JumpBackHash: Say Goodbye to the Modulo Operation to Distribute Keys Uniformly to Buckets"
// (2024), drawing from SplitMix64 in the order that hash4j does. `buckets` is in [1, 2^31).
[[nodiscard]] constexpr std::uint32_t jump_back_hash(std::uint64_t word,
                                                     std::uint32_t buckets) noexcept {
  split_mix random(word);
  const std::uint64_t first = random.next();
  const auto low = static_cast<std::uint32_t>(first);
  const auto high = static_cast<std::uint32_t>(first >> 32U);
  // Bit q is set if the word ever jumps into [q, 2q).
  const std::uint32_t ranges = (low ^ high) & (std::bit_ceil(buckets) - 1);
  const auto last_jump_in = [&](std::uint32_t set) -> std::uint32_t {
    if (set == 0) return 0;
    const std::uint32_t start = std::bit_floor(set);
    return start + ((__builtin_parity(set) != 0 ? high : low) & (start - 1));
  };

  std::uint32_t bucket = last_jump_in(ranges);
  if (bucket < buckets) return bucket;
  // Only the top range reaches past the count: redraw until a jump lands inside it, or before it.
  const std::uint32_t top = std::bit_floor(ranges);
  while (bucket >= buckets) {
    const std::uint64_t draws = random.next();
    bucket = static_cast<std::uint32_t>(draws) & ((2 * top) - 1);
    if (bucket >= buckets) bucket = static_cast<std::uint32_t>(draws >> 32U) & ((2 * top) - 1);
  }
  return bucket >= top ? bucket : last_jump_in(ranges ^ top);
}

}  // namespace keyway
