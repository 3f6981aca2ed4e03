// Draws random ranks from a Zipf distribution.
#pragma once

#include <cstdint>

#include "hashing/split_mix.hpp"

namespace keyway {

// Draws rank k of 1..ranks with a weight of k^-exponent, in constant time and memory, by the
// rejection-inversion of Hörmann and Derflinger (1996).
class zipf_distribution {
 public:
  zipf_distribution(std::uint64_t ranks, double exponent) noexcept;

  std::uint64_t operator()(split_mix& random) const noexcept;

 private:
  [[nodiscard]] double area_to(double rank) const noexcept;
  [[nodiscard]] double rank_at(double area) const noexcept;

  double ranks_;
  double exponent_;
  double first_area_;
  double last_area_;
};

}  // namespace keyway
