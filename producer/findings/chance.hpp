#pragma once

#include "placement/placement.hpp"

namespace keyway {

// Busiest/mean under a hash that sends each key to a partition at random.
struct chance_skew {
  double typical = 1;  // the median
  double high = 1;     // one such hash in a hundred does worse
  double limit = 1;    // past this, chance is no explanation
};

struct weighed_keys {
  load_profile profile;
  std::uint64_t keyed_load = 0;  // of the profile's keys, the heaviest and the rest
  std::uint64_t even_load = 0;   // that is spread over all partitions, whatever the hash
};

// From a thousand seeded trials. The heaviest keys are thrown one by one, and the rest are taken as
// equal keys with the same mean and variance.
[[nodiscard]] chance_skew skew_of_ideal_hash(const weighed_keys& keys, partition_count count);

}  // namespace keyway
