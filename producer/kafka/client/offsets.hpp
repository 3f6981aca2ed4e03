// Lists a topic's partitions, for requests about offsets.
#pragma once

#include <keyway/partitioner.hpp>
#include <numeric>
#include <vector>

namespace keyway {

[[nodiscard]] inline std::vector<std::int32_t> all_partitions(partition_count count) {
  std::vector<std::int32_t> partitions(count.unsigned_value());
  std::iota(partitions.begin(), partitions.end(), 0);
  return partitions;
}

}  // namespace keyway
