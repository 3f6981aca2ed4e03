#include "keys/zipf.hpp"

#include <algorithm>
#include <cmath>

namespace keyway {

zipf_distribution::zipf_distribution(std::uint64_t ranks, double exponent) noexcept
    : ranks_(static_cast<double>(ranks)),
      exponent_(exponent),
      first_area_(area_to(1.5) - 1),
      last_area_(area_to(ranks_ + 0.5)) {}

// The integral of x^-exponent from 1.
double zipf_distribution::area_to(double rank) const noexcept {
  const double power = 1 - exponent_;
  return power == 0 ? std::log(rank) : std::expm1(power * std::log(rank)) / power;
}

double zipf_distribution::rank_at(double area) const noexcept {
  const double power = 1 - exponent_;
  return std::exp(power == 0 ? area : std::log1p(std::max(-1.0, power * area)) / power);
}

std::uint64_t zipf_distribution::operator()(split_mix& random) const noexcept {
  while (true) {
    const double unit = static_cast<double>(random.next() >> 11U) * 0x1p-53;
    const double area = first_area_ + (unit * (last_area_ - first_area_));
    const double exact = rank_at(area);
    const double rank = std::clamp(std::round(exact), 1.0, ranks_);
    // The weight falls, so the upper half of a rank's strip always lies within its weight.
    if (exact >= rank || area >= area_to(rank + 0.5) - std::pow(rank, -exponent_)) {
      return static_cast<std::uint64_t>(rank);
    }
  }
}

}  // namespace keyway
