// Consistent hashes: as `buckets` grows, a word stays where it is or moves to a new bucket.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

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
// (2024), drawing from SplitMix64 in the order that hash4j does. `buckets` is in [1, 2^31).
class jump_back {
 public:
  constexpr jump_back(std::uint64_t word, std::uint32_t buckets) noexcept
      : random_(word), first_(random_.next()), buckets_(buckets) {}

  // The answer if it is below the count, as it is at least half of the time.
  [[nodiscard]] constexpr std::uint32_t first_guess() const noexcept {
    return last_jump_in(ranges());
  }

  // Otherwise only the top range reaches past the count: redraw until a jump lands inside it, or
  // before it.
  [[nodiscard]] constexpr std::uint32_t redraw() noexcept {
    const std::uint32_t top = std::bit_floor(buckets_);
    std::uint32_t bucket = buckets_;
    while (bucket >= buckets_) {
      const std::uint64_t draws = random_.next();
      const std::uint32_t low = static_cast<std::uint32_t>(draws) & ((2 * top) - 1);
      bucket =
          choose(low < buckets_, low, static_cast<std::uint32_t>(draws >> 32U) & ((2 * top) - 1));
    }
    return choose(bucket >= top, bucket, last_jump_in(ranges() ^ top));
  }

 private:
  // Bit q is set if the word ever jumps into [q, 2q).
  [[nodiscard]] constexpr std::uint32_t ranges() const noexcept {
    return static_cast<std::uint32_t>(first_ ^ (first_ >> 32U)) & (std::bit_ceil(buckets_) - 1);
  }

  [[nodiscard]] constexpr std::uint32_t last_jump_in(std::uint32_t set) const noexcept {
    const std::uint32_t start = std::bit_floor(set | 1U);
    const auto half = static_cast<std::uint32_t>(first_ >> (32 * __builtin_parity(set)));
    return (start & set) + (half & (start - 1));
  }

  split_mix random_;
  std::uint64_t first_;
  std::uint32_t buckets_;
};

[[nodiscard]] constexpr std::uint32_t jump_back_hash(std::uint64_t word,
                                                     std::uint32_t buckets) noexcept {
  jump_back jumps(word, buckets);
  const std::uint32_t guess = jumps.first_guess();
  return guess < buckets ? guess : jumps.redraw();
}

// Calls take(index, bucket) for each word. Setting aside the words that need a redraw
// spares a mispredicted branch for each.
template <class Word, class Take>
void jump_back_hash_each(std::span<const Word> words, std::uint32_t buckets, Take take) noexcept {
  constexpr std::size_t block = 256;
  std::array<std::uint32_t, block> guesses{};
  std::array<std::uint8_t, block> late{};
  for (std::size_t first = 0; first < words.size(); first += block) {
    const std::size_t size = std::min(block, words.size() - first);
    std::size_t late_count = 0;
    for (std::size_t at = 0; at < size; ++at) {
      guesses[at] = jump_back(words[first + at], buckets).first_guess();
      late[late_count] = static_cast<std::uint8_t>(at);
      late_count += guesses[at] >= buckets ? 1U : 0U;
    }
    for (const std::uint8_t at : std::span(late).first(late_count)) {
      guesses[at] = jump_back(words[first + at], buckets).redraw();
    }
    for (std::size_t at = 0; at < size; ++at) take(first + at, guesses[at]);
  }
}

}  // namespace keyway
