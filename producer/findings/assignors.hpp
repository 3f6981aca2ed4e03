// Models how Kafka's assignors share one topic's partitions among a group's members.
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

// This also accepts the spelling that librdkafka and the brokers use.
[[nodiscard]] std::optional<assignor> assignor_called(std::string_view name) noexcept;

// An assignor that keeps history gives each member an even number of partitions. Which partitions
// it gets depends on the members' ids and on the order in which they joined. The other assignors
// use only the sorted ids.
[[nodiscard]] constexpr bool keeps_history(assignor method) noexcept {
  return method >= assignor::sticky;
}

struct group_shape {
  assignor method;
  std::uint32_t members;
};

// An ownership gives, for each partition, its owner's rank among the members.
using ownership = std::vector<std::uint32_t>;

// Assumes that all members joined at once, when the topic had `start` partitions.
[[nodiscard]] ownership assign(group_shape group, partition_count start, partition_count count);

// A handover bounds how many partitions change owner, over all member ids and histories.
struct handover {
  std::uint32_t least = 0;
  std::uint32_t most = 0;
  // These partitions change owner if the member that joins or leaves sorts last. This is empty if
  // history decides.
  std::optional<std::vector<std::int32_t>> partitions;
};

[[nodiscard]] handover on_growth(group_shape group, partition_count start, partition_count count);
[[nodiscard]] handover on_join(group_shape group, partition_count count);
// The group must have at least two members.
[[nodiscard]] handover on_leave(group_shape group, partition_count count);

}  // namespace keyway
