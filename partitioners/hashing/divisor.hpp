// Computes exact remainders without a division instruction.
// 32-bit words follow Lemire, Kaser and Kurz, "Faster Remainder by Direct Computation" (2019).
// 64-bit words use Barrett's reduction.
#pragma once

#include <array>
#include <cstdint>

namespace keyway {

class divisor {
 public:
  // The count can change with each call. We use a table, since a cache would be shared by threads.
  explicit divisor(std::uint32_t value) noexcept
      : inverse_(__builtin_expect(static_cast<long>(value < inverses.size()), 1) != 0
                     ? inverses[value]
                     : UINT64_MAX / value),
        value_(value) {}

  [[nodiscard]] std::uint32_t remainder_of(std::uint32_t word) const noexcept {
    return static_cast<std::uint32_t>(high_half((inverse_ + 1) * word, value_));
  }

  [[nodiscard]] std::uint32_t remainder_of(std::uint64_t word) const noexcept {
    const auto left = static_cast<std::uint32_t>(word - (high_half(word, inverse_) * value_));
    const std::uint32_t less = left - value_;
    return less < left ? less : left;
  }

 private:
  static std::uint64_t high_half(std::uint64_t left, std::uint64_t right) noexcept {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(left) * right) >> 64U);
  }

  [[gnu::visibility("hidden")]] static const std::array<std::uint64_t, 4097> inverses;

  std::uint64_t inverse_;
  std::uint32_t value_;  // The value is below 2^31.
};

}  // namespace keyway
