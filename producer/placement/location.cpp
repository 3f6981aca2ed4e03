#include "placement/location.hpp"

namespace keyway {
namespace {

// No trait covers null keys, so this tests whether the partitioner keeps them on one partition.
bool null_keys_wander(const partitioner& source, partition_count count, partition_id first) {
  for (std::uint64_t seed = 1; seed <= 32; ++seed) {
    const instance other(source, seed);
    if (other.partition({}, count) != first || other.partition({}, count) != first) return true;
  }
  return false;
}

}  // namespace

location locate(const partitioner& source, const instance& placer, key_view key,
                partition_count count) {
  location result{.partitioner = source.spec(), .partition = {}, .failure = {}};
  const partition_id answer = placer.partition(key, count);
  if (!count.contains(answer)) {
    result.failure = placer.explain(answer, count);
  } else if (!source.ignores_keys() && !placer.scatters(key) &&
             !(key.is_null() && null_keys_wander(source, count, answer))) {
    result.partition = answer;
  }
  return result;
}

}  // namespace keyway
