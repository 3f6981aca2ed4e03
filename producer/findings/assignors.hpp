// How Kafka's assignors share one topic's partitions among a group's members.
#pragma once

#include <array>
#include <cstdint>
#include <keyway/partitioner.hpp>
#include <optional>
#include <string_view>
#include <vector>

namespace keyway {

enum class assignor : std::uint8_t { range, round_robin, sticky, cooperative_sticky, uniform };

inline constexpr std::array<std::string_view, 5> assignor_names{"range", "round-robin", "sticky",
                                                                "cooperative-sticky", "uniform"};

// Also by librdkafka's and the brokers' spelling.
[[nodiscard]] std::optional<assignor> assignor_called(std::string_view name) noexcept;

// Those that do give each member its even number of partitions, but which ones depends on the order
// in which members came and on their ids. The others go by the members' sorted ids alone.
[[nodiscard]] constexpr bool keeps_history(assignor method) noexcept {
  return method >= assignor::sticky;
}

struct group_shape {
  assignor method;
  std::uint32_t members;
};

// For each partition, its owner's rank among the members.
using ownership = std::vector<std::uint32_t>;

// For members that all joined at once, when the topic had `start` partitions.
[[nodiscard]] ownership assign(group_shape group, partition_count start, partition_count count);

// How many partitions change hands, over all member ids and histories.
struct handover {
  std::uint32_t least = 0;
  std::uint32_t most = 0;
  // Which, if the member that comes or goes sorts last. None where history decides.
  std::optional<std::vector<std::int32_t>> partitions;
};

[[nodiscard]] handover on_growth(group_shape group, partition_count start, partition_count count);
[[nodiscard]] handover on_join(group_shape group, partition_count count);
// The group has at least two members.
[[nodiscard]] handover on_leave(group_shape group, partition_count count);

}  // namespace keyway
