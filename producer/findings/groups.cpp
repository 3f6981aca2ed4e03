#include "findings/groups.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace keyway {
namespace {

// Rates that are equal on paper differ in their last bits.
constexpr double rounding_allowance = 1 + 1e-9;

std::vector<std::uint64_t> sum_by_owner(const std::vector<std::uint64_t>& loads,
                                        const ownership& owners, std::uint32_t members) {
  std::vector<std::uint64_t> sums(members);
  for (std::size_t at = 0; at < loads.size(); ++at) sums[owners[at]] += loads[at];
  return sums;
}

// Bounds the busiest member's load over all even divisions of the partitions.
class even_divisions {
 public:
  explicit even_divisions(std::vector<std::uint64_t> loads) : heaviest_(loads.size() + 1) {
    std::ranges::sort(loads, std::greater());
    std::partial_sum(loads.begin(), loads.end(), heaviest_.begin() + 1);
  }

  [[nodiscard]] std::uint64_t most(std::uint32_t members) const {
    return heaviest_[(partitions() + members - 1) / members];
  }

  // The busiest member has at least the mean load. Some member also has the heaviest partition, and
  // some member has a larger share. At best, the lightest partitions fill up those shares.
  [[nodiscard]] std::uint64_t least(std::uint32_t members) const {
    const std::size_t fewest = std::max<std::size_t>(1, partitions() / members);
    const std::size_t larger = (partitions() + members - 1) / members;
    return std::max({(heaviest_.back() + members - 1) / members,
                     heaviest_[1] + lightest(fewest - 1), lightest(larger)});
  }

 private:
  [[nodiscard]] std::size_t partitions() const noexcept { return heaviest_.size() - 1; }
  [[nodiscard]] std::uint64_t lightest(std::size_t count) const {
    return heaviest_.back() - heaviest_[partitions() - count];
  }

  std::vector<std::uint64_t> heaviest_;  // Entry n is the sum of the n heaviest partitions.
};

group_capacity capacity_of(const group_outcome& outcome, const placement& row, assignor method,
                           double rate_per_consumer, traffic topic) {
  group_capacity capacity;
  const std::uint64_t total = row.records();
  for (const std::uint64_t records : outcome.records_per_consumer) {
    const double rate = topic.rate * share_of(records, total);
    capacity.busiest_rate = std::max(capacity.busiest_rate, rate);
    if (rate <= rate_per_consumer * rounding_allowance) continue;
    ++capacity.consumers_behind;
    capacity.lag_growth += rate - rate_per_consumer;
  }
  capacity.consumers_needed =
      consumers_needed(method, row, rate_per_consumer / (topic.rate * topic.headroom));
  return capacity;
}

}  // namespace

std::optional<std::uint32_t> consumers_needed(assignor method, const placement& row,
                                              double most_share) {
  const std::vector<std::uint64_t>& records = row.records_per_partition;
  const double most_records = most_share * rounding_allowance * static_cast<double>(row.records());
  const even_divisions divisions(records);
  const auto suffices = [&](std::uint32_t members) {
    if (static_cast<double>(divisions.most(members)) <= most_records) return true;
    if (keeps_history(method) || static_cast<double>(divisions.least(members)) > most_records)
      return false;
    const ownership owners =
        assign({.method = method, .members = members}, row.count(), row.count());
    return static_cast<double>(std::ranges::max(sum_by_owner(records, owners, members))) <=
           most_records;
  };
  const std::uint32_t partitions = row.count().unsigned_value();
  if (!suffices(partitions)) return std::nullopt;
  // Beyond a thousand members the steps widen, because each step costs a pass over the partitions.
  for (std::uint32_t members = 1; members < partitions;
       members += members < 1000 ? 1 : members / 50) {
    if (suffices(members)) return members;
  }
  return partitions;
}

group_outcome predict_group(const consumer_group& group, const placement& row,
                            partition_count start, std::optional<traffic> topic) {
  const std::uint32_t members = group.shape.members;
  const ownership owners = assign(group.shape, start, row.count());
  group_outcome outcome;
  outcome.partitions_per_consumer.resize(members);
  for (std::size_t at = 0; at < owners.size(); ++at) {
    outcome.partitions_per_consumer[owners[at]].push_back(static_cast<std::int32_t>(at));
  }
  outcome.records_per_consumer = sum_by_owner(row.records_per_partition, owners, members);
  outcome.load_per_consumer = sum_by_owner(row.loads(), owners, members);
  outcome.idle_consumers = members - std::min(members, row.count().unsigned_value());

  const std::uint64_t total = std::reduce(row.loads().begin(), row.loads().end());
  outcome.least_busiest_share = outcome.most_busiest_share =
      share_of(std::ranges::max(outcome.load_per_consumer), total);
  if (keeps_history(group.shape.method)) {
    const even_divisions divisions(row.loads());
    outcome.least_busiest_share = share_of(divisions.least(members), total);
    outcome.most_busiest_share = share_of(divisions.most(members), total);
  }
  if (row.count() > start) outcome.growth = on_growth(group.shape, start, row.count());
  outcome.join = on_join(group.shape, row.count());
  if (members > 1) outcome.leave = on_leave(group.shape, row.count());
  if (topic && group.rate_per_consumer) {
    outcome.capacity =
        capacity_of(outcome, row, group.shape.method, *group.rate_per_consumer, *topic);
  }
  return outcome;
}

}  // namespace keyway
