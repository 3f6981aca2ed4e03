#include "placement/placement.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace keyway {

std::uint64_t estimate::error_of(std::uint64_t keys) const noexcept {
  // Each key is counted with chance 1/step. Adding a step keeps the interval open at a count of 0.
  const double variance =
      static_cast<double>(keys + (2 * sampling_step)) * static_cast<double>(sampling_step - 1);
  return static_cast<std::uint64_t>(std::ceil(1.96 * std::sqrt(variance)));
}

relocation& relocation::operator+=(const relocation& other) noexcept {
  keys += other.keys;
  records += other.records;
  keys_between_old += other.keys_between_old;
  return *this;
}

std::uint64_t placement::records() const noexcept {
  return std::reduce(records_per_partition.begin(), records_per_partition.end());
}

double placement::busiest_share() const noexcept {
  return share_of(std::ranges::max(loads()), std::reduce(loads().begin(), loads().end()));
}

std::int64_t placement::empty_partitions() const noexcept {
  return std::ranges::count(records_per_partition, 0U);
}

double least_moved_share(partition_count from, partition_count to) noexcept {
  return static_cast<double>(to.value() - from.value()) / to.value();
}

}  // namespace keyway
