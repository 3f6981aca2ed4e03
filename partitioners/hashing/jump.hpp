// Implements consistent hashes: as `buckets` grows, a word stays put or moves to a new bucket.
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

// Returns value < limit ? if_below : if_not. A compiler would turn that expression into a branch,
// which the processor mispredicts on hashes.
[[nodiscard]] inline std::uint32_t choose(std::uint32_t value, std::uint32_t limit,
                                          std::uint32_t if_below, std::uint32_t if_not) noexcept {
#ifdef __x86_64__
  asm("cmp %2, %1; cmovb %3, %0" : "+r"(if_not) : "r"(value), "rm"(limit), "r"(if_below) : "cc");
  return if_not;
#else
  return value < limit ? if_below : if_not;
#endif
}

// Ertl, "JumpBackHash: Say Goodbye to the Modulo Operation to Distribute Keys Uniformly to Buckets"
// (2024), drawing from SplitMix64 in the order that hash4j does.
//
// A word's guesses depend on the count only through `span`, the power of two at or above it. The
// answer is the first guess that is below the count.
class jump_back_guesses {
 public:
  // `mask` is the span less one.
  jump_back_guesses(std::uint64_t word, std::uint32_t mask) noexcept
      : random_(word), first_(random_.next()), mask_(mask) {}

  [[nodiscard]] std::uint32_t first() const noexcept { return last_jump_within(mask_); }

  [[nodiscard]] std::array<std::uint32_t, 2> next_two() noexcept {
    const std::uint64_t draws = random_.next();
    return {guess_from(static_cast<std::uint32_t>(draws)),
            guess_from(static_cast<std::uint32_t>(draws >> 32U))};
  }

  // Draws two guesses. Returns the first if it is below `buckets`, and otherwise the second.
  [[nodiscard]] std::uint32_t next_below(std::uint32_t buckets) noexcept {
    const std::uint64_t draws = random_.next();
    const std::uint32_t low = static_cast<std::uint32_t>(draws) & mask_;
    return guess_from(choose(low, buckets, low, static_cast<std::uint32_t>(draws >> 32U)));
  }

 private:
  [[nodiscard]] std::uint32_t guess_from(std::uint32_t draw) const noexcept {
    return choose(mask_ / 2, draw & mask_, draw & mask_, last_jump_within(mask_ / 2));
  }

  [[nodiscard]] std::uint32_t last_jump_within(std::uint32_t mask) const noexcept {
    // Bit q is set if the word ever jumps into [q, 2q).
    const auto ranges = static_cast<std::uint32_t>(first_ ^ (first_ >> 32U)) & mask;
    const auto below_top =
        static_cast<std::uint32_t>(std::uint64_t{INT32_MAX} >> std::countl_zero(ranges));
    const auto half = static_cast<std::uint32_t>(first_ >> (32 * __builtin_parity(ranges)));
    return ranges ^ ((ranges ^ half) & below_top);
  }

  split_mix random_;
  std::uint64_t first_;
  std::uint32_t mask_;
};

// `buckets` is in [1, 2^31).
[[nodiscard]] inline std::uint32_t jump_back_mask(std::uint32_t buckets) noexcept {
  return static_cast<std::uint32_t>(std::uint64_t{UINT32_MAX} >> std::countl_zero(buckets - 1));
}

[[nodiscard]] inline std::uint32_t jump_back_hash(std::uint64_t word,
                                                  std::uint32_t buckets) noexcept {
  jump_back_guesses guesses(word, jump_back_mask(buckets));
  std::uint32_t bucket = guesses.first();
  // Drawing a second guess up front would avoid this branch, but that pays only where nearly half
  // of the guesses miss.
  while (bucket >= buckets) [[unlikely]]
    bucket = guesses.next_below(buckets);
  return bucket;
}

}  // namespace keyway
