// Consistent hashes: as `buckets` grows, a word stays where it is or moves to a new bucket.
#pragma once

#include <array>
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

// A conditional that stays one: compilers turn ?: into branches, which hashes mispredict.
[[nodiscard]] constexpr std::uint32_t choose(bool first, std::uint32_t if_so,
                                             std::uint32_t if_not) noexcept {
  return if_not ^ ((if_so ^ if_not) & (0U - static_cast<std::uint32_t>(first)));
}

// Ertl, "JumpBackHash: Say Goodbye to the Modulo Operation to Distribute Keys Uniformly to Buckets"
// (2024), drawing from SplitMix64 in the order that hash4j does.
//
// A word's guesses depend on the count only through `span`, the power of two at or above it. The
// answer is the first guess that is below the count.
class jump_back_guesses {
 public:
  constexpr jump_back_guesses(std::uint64_t word, std::uint32_t span) noexcept
      : random_(word), first_(random_.next()), span_(span) {}

  [[nodiscard]] constexpr std::uint32_t first() const noexcept { return last_jump_below(span_); }

  [[nodiscard]] constexpr std::array<std::uint32_t, 2> next_two() noexcept {
    const std::uint64_t draws = random_.next();
    const std::uint32_t earlier = last_jump_below(span_ / 2);
    const auto guess = [&](std::uint64_t draw) {
      const auto bucket = static_cast<std::uint32_t>(draw & (span_ - 1));
      return choose(bucket >= span_ / 2, bucket, earlier);
    };
    return {guess(draws), guess(draws >> 32U)};
  }

 private:
  [[nodiscard]] constexpr std::uint32_t last_jump_below(std::uint32_t limit) const noexcept {
    // Bit q is set if the word ever jumps into [q, 2q).
    const auto ranges = static_cast<std::uint32_t>(first_ ^ (first_ >> 32U)) & (limit - 1);
    const std::uint32_t start = std::bit_floor(ranges | 1U);
    const auto half = static_cast<std::uint32_t>(first_ >> (32 * __builtin_parity(ranges)));
    return (start & ranges) + (half & (start - 1));
  }

  split_mix random_;
  std::uint64_t first_;
  std::uint32_t span_;
};

// `buckets` is in [1, 2^31).
[[nodiscard]] constexpr std::uint32_t jump_back_hash(std::uint64_t word,
                                                     std::uint32_t buckets) noexcept {
  jump_back_guesses guesses(word, std::bit_ceil(buckets));
  std::uint32_t bucket = guesses.first();
  while (bucket >= buckets) {
    const auto [second, third] = guesses.next_two();
    bucket = choose(second < buckets, second, third);
  }
  return bucket;
}

}  // namespace keyway
