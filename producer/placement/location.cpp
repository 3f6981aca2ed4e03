#include "placement/location.hpp"

namespace keyway {
namespace {

// No trait speaks of null keys, but a partitioner that hashes them keeps them on one partition.
bool null_keys_wander(const partitioner& source, partition_count count, partition_id first) {
  for (std::uint64_t seed = 1; seed <= 32; ++seed) {
    const instance other(source, seed);
    if (other.partition({}, count) != first || other.partition({}, count) != first) return true;
  }
  return false;
}

}  // namespace

location locate(const partitioner& source, const instance& asked, key_view key,
                partition_count count) {
  location found{.partitioner = source.spec(), .partition = {}, .failure = {}};
  const partition_id answer = asked.partition(key, count);
  if (!count.contains(answer)) {
    found.failure = asked.explain(answer, count);
  } else if (!source.ignores_keys() && !asked.scatters(key) &&
             !(key.is_null() && null_keys_wander(source, count, answer))) {
    found.partition = answer;
  }
  return found;
}

}  // namespace keyway
