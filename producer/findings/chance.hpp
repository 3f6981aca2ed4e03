// Says how much unevenness chance alone explains.
#pragma once

#include "placement/placement.hpp"

namespace keyway {

// Returns minus the log of Hoeffding's bound on the chance of that many hits.
[[nodiscard]] double surprise_of(double hits, double expected, double tries);

// These are skews of an ideal hash, which sends each key to a random partition.
struct chance_skew {
  double typical = 1;  // This is the median.
  double high = 1;     // One such hash in a hundred does worse.
  double limit = 1;    // Chance does not explain a skew above this.
};

struct weighed_keys {
  load_profile profile;
  std::uint64_t keyed_load = 0;  // This is the load of all the profile's keys.
  std::uint64_t even_load = 0;   // This load is spread over all partitions, whatever the hash.
};

// Runs a thousand seeded trials. Each places the heaviest keys one by one, and models the rest as
// equal keys with the same mean and variance.
[[nodiscard]] chance_skew skew_of_ideal_hash(const weighed_keys& keys, partition_count count);

}  // namespace keyway
