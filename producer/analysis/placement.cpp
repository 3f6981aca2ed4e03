#include "analysis/placement.hpp"

#include <algorithm>
#include <numeric>

namespace keyway {

relocation& relocation::operator+=(const relocation& other) noexcept {
  keys += other.keys;
  records += other.records;
  keys_between_old += other.keys_between_old;
  return *this;
}

std::uint64_t placement::records() const noexcept {
  return std::reduce(records_per_partition.begin(), records_per_partition.end());
}

double placement::busiest_over_mean() const noexcept {
  const std::uint64_t total = records();
  if (total == 0) return 0;
  return static_cast<double>(std::ranges::max(records_per_partition)) * count().value() /
         static_cast<double>(total);
}

std::int64_t placement::empty_partitions() const noexcept {
  return std::ranges::count(records_per_partition, 0U);
}

double least_moved_share(partition_count from, partition_count to) noexcept {
  return static_cast<double>(to.value() - from.value()) / to.value();
}

}  // namespace keyway
