// Shares records among writers that sometimes agree, by expectation maximisation.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace keyway {

// Bit w is set if writer w puts the key where it is.
using writer_set = std::uint16_t;

struct mixture {
  // There is an amount for each writer, and a last amount for random placement. They add up to the
  // total.
  std::vector<double> amounts;
  double log_likelihood = 0;
};

// `chance` is how often random placement hits a given partition. If it is 0, random placement gets
// only the records that no writer explains.
[[nodiscard]] mixture fit_mixture(const std::map<writer_set, double>& observed, std::size_t writers,
                                  double chance);

}  // namespace keyway
