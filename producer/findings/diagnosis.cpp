#include "findings/diagnosis.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace keyway {
namespace {

using partition_set = std::vector<std::int32_t>;

template <class Test>
partition_set partitions_where(const live_topic& topic, const Test& holds) {
  partition_set partitions;
  for (std::size_t at = 0; at < topic.partitions.size(); ++at) {
    if (holds(at)) partitions.push_back(static_cast<std::int32_t>(at));
  }
  return partitions;
}

// With few keys or few records, every key outweighs the mean partition. So a hot key must also have
// clearly more than twice the mean load of the other keys. By bytes, a few large records can make a
// key hot.
bool stands_out(volume key, std::uint64_t keyed_load, std::uint64_t distinct_keys) {
  const double others = distinct_keys > 1 ? share_of(keyed_load - key.load, distinct_keys - 1) : 0;
  const double in_records = others * share_of(key.records, key.load);
  const bool is_heavy =
      key.records > 1 && others > 0 && static_cast<double>(key.load) > 20 * others;
  return (key.records >= 20 || is_heavy) &&
         static_cast<double>(key.records) > (2 * in_records) + (5 * std::sqrt(in_records));
}

// A hot key outweighs the mean partition. Half of that is enough if its partition is well above the
// mean.
std::vector<bool> partitions_with_hot_key(const live_topic& topic) {
  const double mean = share_of(topic.sampled_load(), topic.partitions.size());
  std::uint64_t keyed_load = 0;
  std::uint64_t distinct_keys = 0;
  for (const live_partition& each : topic.partitions) {
    keyed_load += each.sampled.load - each.keyless.load;
    distinct_keys += each.distinct_keys;
  }
  std::vector<bool> is_hot;
  is_hot.reserve(topic.partitions.size());
  for (const live_partition& each : topic.partitions) {
    const volume key = each.top_keys.empty() ? volume() : each.top_keys.front().size;
    const auto load = static_cast<double>(key.load);
    const bool is_crowded = static_cast<double>(each.sampled.load - each.keyless.load) > 1.2 * mean;
    is_hot.push_back((load > mean || (load > mean / 2 && is_crowded)) &&
                     stands_out(key, keyed_load, distinct_keys));
  }
  return is_hot;
}

// A broker is blamed if most of its partitions have lag, no other partition does, and no single
// consumer explains that.
std::optional<std::int32_t> broker_behind(const live_topic& topic, const live_group& group,
                                          const partition_set& behind) {
  if (behind.size() < 2) return std::nullopt;
  const std::int32_t broker = topic.partitions[static_cast<std::size_t>(behind.front())].leader;
  std::size_t led = 0;
  std::set<std::optional<std::size_t>> lagging_owners;
  std::set<std::optional<std::size_t>> owners_well_elsewhere;
  for (std::size_t at = 0; at < topic.partitions.size(); ++at) {
    const live_position& position = group.positions[at];
    if (topic.partitions[at].leader == broker) {
      ++led;
      if (position.is_behind) lagging_owners.insert(position.owner);
    } else if (position.is_behind) {
      return std::nullopt;
    } else if (position.advance > 0) {
      owners_well_elsewhere.insert(position.owner);
    }
  }
  const bool rules_out_a_consumer =
      lagging_owners.size() > 1 || owners_well_elsewhere.contains(*lagging_owners.begin());
  if (2 * behind.size() <= led || owners_well_elsewhere.empty() || !rules_out_a_consumer)
    return std::nullopt;
  return broker;
}

void add_group_findings(const live_topic& topic, std::size_t index, const std::vector<bool>& is_hot,
                        std::vector<live_finding>& findings) {
  const live_group& group = topic.groups[index];
  const auto add = [&](trouble cause, partition_set partitions,
                       std::optional<std::int32_t> broker = {}) {
    if (!partitions.empty()) findings.push_back({cause, std::move(partitions), index, broker});
  };
  const auto& positions = group.positions;
  // A group that owns nothing here is between assignments, or has gone on to other topics.
  const bool is_reading =
      std::ranges::any_of(positions, [](const auto& each) { return each.owner.has_value(); });
  const auto is_unowned = [&](std::size_t at) {
    const live_position& each = positions[at];
    return is_reading && !each.owner &&
           (each.uncommitted > 0 || each.lag.value_or(0) > 0 || each.arrivals > 0);
  };
  add(trouble::unowned_partitions, partitions_where(topic, is_unowned));
  const partition_set behind =
      partitions_where(topic, [&](std::size_t at) { return positions[at].is_behind; });
  const bool has_moved =
      std::ranges::any_of(positions, [](const auto& each) { return each.advance != 0; });
  if (!has_moved && group.members && group.members->empty()) {
    add(trouble::stopped_group, behind);
    return;
  }
  const partition_set unexplained = partitions_where(
      topic, [&](std::size_t at) { return positions[at].is_behind && !is_hot[at]; });
  if (const auto broker = broker_behind(topic, group, behind); broker && unexplained.size() > 1) {
    add(trouble::lagging_broker, behind, broker);
    return;
  }
  // A consumer that started at the end of a quiet partition has no commit there either.
  const auto is_silent = [&](std::size_t at) {
    return positions[at].uncommitted > 0 && positions[at].owner;
  };
  const auto is_stuck = [&](std::size_t at) {
    return (positions[at].is_behind && positions[at].advance == 0 && !is_unowned(at)) ||
           (is_silent(at) && has_moved && positions[at].arrivals >= 10);
  };
  add(trouble::stuck_member, partitions_where(topic, is_stuck));
  add(trouble::unknown_lag,
      partitions_where(topic, [&](std::size_t at) { return is_silent(at) && !is_stuck(at); }));
  add(trouble::slow_group, partitions_where(topic, [&](std::size_t at) {
        const live_position& each = positions[at];
        return each.is_behind && !is_hot[at] && each.advance > 0 && each.advance < each.arrivals;
      }));
}

// A broker is busy if it leads 1.5 times the load that it would with even leaders and even load.
void add_busy_broker(const live_topic& topic, const std::vector<bool>& is_hot,
                     std::vector<live_finding>& findings) {
  std::map<std::int32_t, volume> led;
  for (std::size_t at = 0; at < topic.partitions.size(); ++at) {
    if (!is_hot[at]) led[topic.partitions[at].leader] += topic.partitions[at].sampled;
  }
  const std::size_t count = topic.partitions.size();
  const double even = share_of((count + topic.brokers - 1) / topic.brokers, count);
  for (const auto& [broker, size] : led) {
    if (broker < 0 || size.records < 100 || share_of(size.load, topic.sampled_load()) <= 1.5 * even)
      continue;
    const std::int32_t leader = broker;
    partition_set partitions = partitions_where(
        topic, [&](std::size_t at) { return topic.partitions[at].leader == leader; });
    // If a broker leads no more than its share of the partitions, the keys cause its load.
    if (share_of(partitions.size(), count) > even)
      findings.push_back({trouble::busy_broker, std::move(partitions), {}, broker});
  }
}

}  // namespace

bool has_uneven_keyless(const live_topic& topic) {
  std::uint64_t keyless = 0;
  std::uint64_t most = 0;
  bool misses_some = false;
  for (const live_partition& each : topic.partitions) {
    keyless += each.keyless.load;
    most = std::max(most, each.keyless.load);
    misses_some = misses_some || each.keyless.records == 0;
  }
  const std::uint64_t all = topic.sampled_load();
  const double excess =
      (share_of(most, all) * static_cast<double>(topic.partitions.size())) - share_of(keyless, all);
  return keyless > 0 && (excess >= 0.5 || (misses_some && share_of(keyless, all) >= 0.25));
}

std::vector<live_finding> diagnose(const live_topic& topic, std::vector<live_finding> findings) {
  const std::vector<bool> is_hot = partitions_with_hot_key(topic);
  partition_set hot = partitions_where(topic, [&](std::size_t at) { return is_hot[at]; });
  std::ranges::stable_sort(hot, std::greater(), [&](std::int32_t partition) {
    return topic.partitions[static_cast<std::size_t>(partition)].top_keys.front().size.load;
  });
  if (!hot.empty()) findings.push_back({trouble::hot_key, hot, {}, {}});
  for (std::size_t at = 0; at < topic.groups.size(); ++at)
    add_group_findings(topic, at, is_hot, findings);
  add_busy_broker(topic, is_hot, findings);
  // A consumer that commits nothing, but only on hot partitions, may be overloaded and not stuck.
  const auto rank = [&](const live_finding& each) {
    const bool is_buried = each.cause == trouble::stuck_member &&
                           std::ranges::all_of(each.partitions, [&](std::int32_t partition) {
                             return is_hot[static_cast<std::size_t>(partition)];
                           });
    return is_buried ? trouble::hot_key : each.cause;
  };
  std::ranges::stable_sort(findings, {}, rank);
  return findings;
}

}  // namespace keyway
