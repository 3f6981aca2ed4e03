// Generates random numbers with SplitMix64.
#pragma once

#include <cstdint>

namespace keyway {

class split_mix {
 public:
  static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15U;

  constexpr explicit split_mix(std::uint64_t seed) noexcept : state_(seed) {}

  constexpr std::uint64_t next() noexcept {
    const std::uint64_t mixed = top_bits_at(state_ += increment);
    return mixed ^ (mixed >> 31U);
  }

  // The top 31 bits are those that next() returns when it reaches this state.
  [[nodiscard]] static constexpr std::uint64_t top_bits_at(std::uint64_t state) noexcept {
    const std::uint64_t mixed = (state ^ (state >> 30U)) * 0xbf58476d1ce4e5b9U;
    return (mixed ^ (mixed >> 27U)) * 0x94d049bb133111ebU;
  }

  // Returns a number in [0, bound), with a bias below 2^-32.
  constexpr std::uint32_t below(std::uint32_t bound) noexcept {
    return static_cast<std::uint32_t>(next() % bound);
  }

 private:
  std::uint64_t state_;
};

}  // namespace keyway
