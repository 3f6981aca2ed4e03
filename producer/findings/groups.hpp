// Predicts how a consumer group shares a placement's load, and whether it keeps up.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "findings/assignors.hpp"
#include "placement/placement.hpp"

namespace keyway {

inline constexpr std::uint32_t max_consumers = 10'000;

struct consumer_group {
  std::string name;
  group_shape shape;
  std::optional<double> rate_per_consumer;  // This is in records a second.
};

// This compares a group with the topic's rate. All rates are in records a second.
struct group_capacity {
  double busiest_rate = 0;
  std::uint32_t consumers_behind = 0;
  double lag_growth = 0;
  // This allows for the headroom and the assignor's worst case. It is empty if a single partition
  // is too busy for one consumer.
  std::optional<std::uint32_t> consumers_needed;
};

struct group_outcome {
  std::vector<std::vector<std::int32_t>> partitions_per_consumer;
  std::vector<std::uint64_t> records_per_consumer;
  std::vector<std::uint64_t> load_per_consumer;
  std::uint32_t idle_consumers = 0;
  // These bound the busiest consumer's share of the load, over all member ids and histories.
  double least_busiest_share = 0;
  double most_busiest_share = 0;
  std::optional<handover> growth;  // This is empty at the starting count.
  handover join;
  std::optional<handover> leave;  // This is empty for a group with one member.
  std::optional<group_capacity> capacity;
};

struct traffic {
  double rate;
  double headroom = 1;
};

[[nodiscard]] group_outcome predict_group(const consumer_group& group, const placement& row,
                                          partition_count start, std::optional<traffic> topic);

// Returns the fewest consumers with which no consumer gets more than `most_share` of the records.
[[nodiscard]] std::optional<std::uint32_t> consumers_needed(assignor method, const placement& row,
                                                            double most_share);

}  // namespace keyway
