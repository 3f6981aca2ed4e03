// Shares records among writers that sometimes agree, by expectation maximisation.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace keyway {

// Bit w is set if writer w puts the key where it is.
using writer_set = std::uint16_t;

struct mixture {
  // For each writer, and last for placement at random. They add up to the total.
  std::vector<double> amounts;
  double log_likelihood = 0;
};

// `chance` is how often placement at random hits a given partition. At 0, only what no writer
// explains is put down to it.
[[nodiscard]] mixture fit_mixture(const std::map<writer_set, double>& observed, std::size_t writers,
                                  double chance);

}  // namespace keyway
