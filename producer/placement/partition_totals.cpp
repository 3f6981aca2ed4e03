#include "placement/partition_totals.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace keyway {
namespace {

// Returns all ones if the key moved, and otherwise zero. The loops below avoid branches so that
// they are vectorised, because a sweep runs them for every key at every count.
std::int32_t moved_mask(std::int32_t from, std::int32_t to) noexcept {
  return -(static_cast<std::int32_t>(from != to) & static_cast<std::int32_t>(from >= 0));
}

}  // namespace

partition_totals::partition_totals(partition_count count, partition_count starting_count,
                                   bool weighs_bytes)
    : count_(count),
      starting_count_(starting_count),
      records_(2 * std::size_t{count.unsigned_value()}),
      bytes_(weighs_bytes ? count.unsigned_value() : 0) {}

relocation partition_totals::moves(const key_columns& block, std::span<const std::int32_t> from,
                                   std::span<const std::int32_t> to) const noexcept {
  const std::int32_t old_count = starting_count_.value();
  relocation sum;
  if (from.data() == to.data()) return sum;
  for (std::size_t at = 0; at < to.size(); ++at) {
    const std::int32_t mask = moved_mask(from[at], to[at]);
    const std::uint32_t keys = block.stands_for[at] & static_cast<std::uint32_t>(mask);
    sum.keys += keys;
    sum.keys_between_old += keys & (0U - static_cast<std::uint32_t>(to[at] < old_count));
    sum.records += block.records[at] & static_cast<std::uint64_t>(std::int64_t{mask});
  }
  return sum;
}

void partition_totals::add(const key_columns& block, const answers& placed) {
  std::uint32_t strays = 0;
  for (const std::int32_t answer : placed.here) {
    strays |=
        static_cast<std::uint32_t>(static_cast<std::uint32_t>(answer) >= count_.unsigned_value());
  }
  if (strays != 0) {
    // The plan fails, so only the count of failures matters now.
    for (std::size_t at = 0; at < placed.here.size(); ++at) {
      add(partition_id(placed.here[at]), {.records = block.records[at], .load = 0});
    }
    return;
  }
  for (std::size_t at = 0; at < placed.here.size(); ++at) {
    const std::int32_t cell = (2 * placed.here[at]) - moved_mask(placed.today[at], placed.here[at]);
    records_[static_cast<std::size_t>(cell)] += block.records[at];
  }
  for (std::size_t at = 0; at < placed.here.size() && !bytes_.empty(); ++at) {
    bytes_[static_cast<std::size_t>(placed.here[at])] += block.loads[at];
  }
  const relocation own = moves(block, placed.at_start, placed.here);
  moved_ += own;
  moved_from_today_ +=
      placed.today.data() == placed.at_start.data() ? own : moves(block, placed.today, placed.here);
}

void partition_totals::add(partition_id answer, volume size) {
  if (!count_.contains(answer)) {
    refused_.add(answer, size.records);
    return;
  }
  const auto partition = static_cast<std::size_t>(answer.value());
  records_[2 * partition] += size.records;
  if (!bytes_.empty()) bytes_[partition] += size.load;
  homeless_load_.resize(count_.unsigned_value());
  homeless_load_[partition] += bytes_.empty() ? size.records : size.load;
}

void partition_totals::merge(const partition_totals& other) {
  std::ranges::transform(records_, other.records_, records_.begin(), std::plus());
  std::ranges::transform(bytes_, other.bytes_, bytes_.begin(), std::plus());
  homeless_load_.resize(std::max(homeless_load_.size(), other.homeless_load_.size()));
  std::ranges::transform(homeless_load_, other.homeless_load_, homeless_load_.begin(), std::plus());
  moved_ += other.moved_;
  moved_from_today_ += other.moved_from_today_;
  refused_.add(other.refused_.an_answer, other.refused_.records);
}

placement partition_totals::take() {
  const std::vector<std::uint64_t> cells = std::exchange(records_, {});
  placement row;
  row.records_per_partition.reserve(cells.size() / 2);
  row.arrived_per_partition.reserve(cells.size() / 2);
  for (std::size_t cell = 0; cell < cells.size(); cell += 2) {
    row.records_per_partition.push_back(cells[cell] + cells[cell + 1]);
    row.arrived_per_partition.push_back(cells[cell + 1]);
  }
  row.bytes_per_partition = std::exchange(bytes_, {});
  for (std::size_t at = 0; at < row.loads().size(); ++at) {
    const std::uint64_t homeless = homeless_load_.empty() ? 0 : homeless_load_[at];
    row.busiest_keyed_load = std::max(row.busiest_keyed_load, row.loads()[at] - homeless);
  }
  row.moved = moved_;
  row.moved_from_today = moved_from_today_;
  return row;
}

}  // namespace keyway
