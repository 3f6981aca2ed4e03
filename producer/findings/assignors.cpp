#include "findings/assignors.hpp"

#include <algorithm>
#include <numeric>

namespace keyway {
namespace {

std::uint32_t quota_of(std::uint32_t rank, std::uint32_t partitions,
                       std::uint32_t members) noexcept {
  return (partitions / members) + (rank < partitions % members ? 1 : 0);
}

// Assigns the partitions that have no owner yet, either in turn or in one block for each member.
void deal(ownership& owners, group_shape group, partition_count count) {
  const auto dealt = static_cast<std::uint32_t>(owners.size());
  const std::uint32_t total = count.unsigned_value();
  if (group.method != assignor::range && group.method != assignor::uniform) {
    for (std::uint32_t partition = dealt; partition < total; ++partition)
      owners.push_back(partition % group.members);
    return;
  }
  for (std::uint32_t rank = 0; rank < std::min(group.members, total); ++rank) {
    owners.insert(owners.end(),
                  quota_of(rank, total, group.members) - quota_of(rank, dealt, group.members),
                  rank);
  }
}

std::vector<std::int32_t> differences(const ownership& before, const ownership& after) {
  std::vector<std::int32_t> changed;
  for (std::size_t at = 0; at < before.size(); ++at) {
    if (before[at] != after[at]) changed.push_back(static_cast<std::int32_t>(at));
  }
  return changed;
}

// Compares a group with the same group plus one member, which may have any rank. Members below that
// rank keep their rank, and the others move up by one.
handover by_rank(group_shape smaller, partition_count count) {
  const ownership without = assign(smaller, count, count);
  const ownership with =
      assign({.method = smaller.method, .members = smaller.members + 1}, count, count);
  std::vector<std::uint32_t> kept_in_place(smaller.members);
  std::vector<std::uint32_t> kept_if_shifted(smaller.members);
  for (std::size_t at = 0; at < with.size(); ++at) {
    if (with[at] == without[at]) ++kept_in_place[without[at]];
    if (with[at] == without[at] + 1) ++kept_if_shifted[without[at]];
  }
  std::uint32_t moved =
      count.unsigned_value() - std::reduce(kept_if_shifted.begin(), kept_if_shifted.end());
  handover range{.least = moved, .most = moved, .partitions = differences(without, with)};
  for (std::uint32_t rank = 0; rank < smaller.members; ++rank) {
    moved = moved + kept_if_shifted[rank] - kept_in_place[rank];
    range.least = std::min(range.least, moved);
    range.most = std::max(range.most, moved);
  }
  return range;
}

// Returns the handover of one member's share of the partitions.
handover one_share(partition_count count, std::uint32_t members) {
  const std::uint32_t total = count.unsigned_value();
  return {.least = total / members, .most = quota_of(0, total, members), .partitions = {}};
}

}  // namespace

ownership assign(group_shape group, partition_count start, partition_count count) {
  ownership owners;
  if (keeps_history(group.method)) deal(owners, group, start);
  deal(owners, group, count);
  return owners;
}

handover on_growth(group_shape group, partition_count start, partition_count count) {
  auto changed = differences(assign(group, start, start), assign(group, start, count));
  const auto size = static_cast<std::uint32_t>(changed.size());
  return {.least = size, .most = size, .partitions = std::move(changed)};
}

handover on_join(group_shape group, partition_count count) {
  if (!keeps_history(group.method)) return by_rank(group, count);
  handover taken = one_share(count, group.members + 1);
  // The sticky assignors leave the odd partitions where they are. uniform deals them by member id.
  if (group.method != assignor::uniform) taken.most = taken.least;
  return taken;
}

handover on_leave(group_shape group, partition_count count) {
  if (keeps_history(group.method)) return one_share(count, group.members);
  return by_rank({.method = group.method, .members = group.members - 1}, count);
}

std::optional<assignor> assignor_called(std::string_view name) noexcept {
  if (name == "roundrobin") return assignor::round_robin;
  const auto* known = std::ranges::find(assignor_names, name);
  if (known == assignor_names.end()) return std::nullopt;
  return static_cast<assignor>(known - assignor_names.begin());
}

}  // namespace keyway
