#pragma once

#include <cstdint>

namespace keyway {

// Remainders by one number, without dividing: Lemire, Kaser and Kurz, "Faster Remainder by Direct
// Computation" (2019). Exact for all 32-bit words.
class divisor {
 public:
  constexpr explicit divisor(std::uint32_t value) noexcept
      : inverse_((~std::uint64_t{0} / value) + 1), value_(value) {}

  [[nodiscard]] constexpr std::uint32_t remainder_of(std::uint32_t word) const noexcept {
    const std::uint64_t fraction = inverse_ * word;
    return static_cast<std::uint32_t>((static_cast<__uint128_t>(fraction) * value_) >> 64U);
  }

 private:
  std::uint64_t inverse_;
  std::uint32_t value_;
};

}  // namespace keyway
