#include "findings/finding_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"
#include "findings/writer_words.hpp"

namespace keyway {
namespace {

// A member's name is its client id, a slash and its host.
std::string member_words(const std::string& name) {
  const std::size_t slash = name.rfind('/');
  if (slash == std::string::npos) return "client " + shown_key(name);
  return fmt::format("client {} on host {}", shown_key(name.substr(0, slash)),
                     shown_key(name.substr(slash + 1)));
}

finding_words hot_key_finding(const live_topic& topic, const live_finding& finding) {
  const auto at = static_cast<std::size_t>(finding.partitions.front());
  const live_partition& partition = topic.partitions[at];
  const hot_key& hot = partition.top_keys.front();
  std::string detail = fmt::format(
      "The key has {} of the sample, and its partition has {}. An even share would be {}.",
      percent(hot.size.load, topic.sampled_load()),
      percent(partition.sampled.load, topic.sampled_load()), percent(1, topic.partitions.size()));
  std::vector<std::string> behind;
  for (const live_group& group : topic.groups) {
    if (group.positions[at].is_behind) behind.push_back(shown_key(group.name));
  }
  if (!behind.empty())
    detail += fmt::format(" These groups are behind on that partition: {}.", some_of(behind));
  if (finding.partitions.size() > 1) {
    detail +=
        fmt::format(" Other keys are hot on {}.",
                    partitions_words({finding.partitions.begin() + 1, finding.partitions.end()}));
  }
  const bool fits_a_partition = hot.size.load * topic.partitions.size() <= topic.sampled_load();
  detail +=
      fits_a_partition
          ? " A balanced growth can move other keys away from it."
          : " More partitions or consumers cannot divide its load, because a key stays on one "
            "partition.";
  return {
      .headline = fmt::format("the key {} is hot, on partition {}.", quoted_key(hot.label()), at),
      .detail = detail,
      .next =
          "If its records need not stay in order, split the key into several keys, or spread it."};
}

finding_words group_finding(const live_topic& topic, const live_finding& finding,
                            const live_group& group) {
  std::uint64_t lag = 0;
  std::int64_t growth = 0;
  std::set<std::string> owners;
  for (const std::int32_t partition : finding.partitions) {
    const live_position& position = group.positions[static_cast<std::size_t>(partition)];
    lag += static_cast<std::uint64_t>(position.lag.value_or(0));
    growth += position.arrivals - position.advance;
    if (position.owner && group.members)
      owners.insert(member_words((*group.members)[*position.owner]));
  }
  const std::string name = shown_key(group.name);
  const std::string behind = (lag == 0 ? "" : counted(lag, "record") + ' ') + "behind on " +
                             partitions_words(finding.partitions);
  if (finding.cause == trouble::unknown_lag) {
    return {.headline = fmt::format("the lag of group {} is unknown.", name),
            .detail = fmt::format("There are records on {}, but the group has never committed an "
                                  "offset there. It may be stuck on the first record, have started "
                                  "at the end, or keep its offsets outside Kafka.",
                                  partitions_words(finding.partitions)),
            .next = "Check the position of its consumers on those partitions."};
  }
  if (finding.cause == trouble::unowned_partitions) {
    return {
        .headline = fmt::format("group {} is running, but no member owns {}.", name,
                                partitions_words(finding.partitions)),
        .detail =
            "Nobody in the group reads the records there. This happens after a growth if the "
            "client does not watch for new partitions. It also happens briefly during a rebalance.",
        .next =
            "Give the group's consumers auto.offset.reset=earliest, or they will skip those "
            "records. Then restart one consumer to trigger a rebalance."};
  }
  const std::string watched = watched_text(topic);
  if (finding.cause == trouble::stopped_group) {
    return {.headline = fmt::format("group {} has stopped: it has no members.", name),
            .detail = fmt::format("The group is {}, and committed nothing in {}.", behind, watched),
            .next = "Start its consumers, or delete the group if it is no longer used."};
  }
  if (finding.cause == trouble::stuck_member) {
    return {.headline = fmt::format("a consumer in group {} is stuck.", name),
            .detail = fmt::format(
                "The group is {}, and committed nothing there in {}. A healthy consumer that "
                "commits less often looks the same, so try a longer --watch if in doubt.",
                behind, watched),
            .next = fmt::format(
                "Check {}, and the record at which it stopped. More partitions will not help.",
                owners.empty() ? "the consumer" : some_of({owners.begin(), owners.end()}))};
  }
  if (finding.cause == trouble::slow_group) {
    return {.headline = fmt::format("group {} is too slow.", name),
            .detail = fmt::format(
                "The group is {}. It commits, but its lag there grows by {} records a second.",
                behind, rate_text(static_cast<double>(growth) / topic.watched_seconds)),
            .next = group.members && group.members->size() >= topic.partitions.size()
                        ? "It has a consumer for each partition, so add partitions, or make the "
                          "consumers faster."
                        : "Give the group more consumers, or faster ones."};
  }
  return {.headline = fmt::format("broker {} is overloaded.", finding.broker.value_or(-1)),
          .detail = fmt::format(
              "Group {} is {}, which that broker leads. The group keeps up on the other brokers.",
              name, behind),
          .next = "Check the broker's disk and network, or move leaders off it."};
}

finding_words busy_broker_finding(const live_topic& topic, const live_finding& finding) {
  std::uint64_t load = 0;
  for (const std::int32_t partition : finding.partitions)
    load += topic.partitions[static_cast<std::size_t>(partition)].sampled.load;
  return {
      .headline = fmt::format("broker {} is overloaded.", finding.broker.value_or(-1)),
      .detail = fmt::format("It is one of {}, and leads {}, with {} of the sample.",
                            counted(topic.brokers, "broker"), partitions_words(finding.partitions),
                            percent(load, topic.sampled_load())),
      .next = "Elect the preferred leaders, or reassign partitions."};
}

}  // namespace

const char* trouble_name(trouble cause) noexcept {
  // The names are in the order of `trouble`. Some causes share a name.
  constexpr std::array names{"unowned_partitions",
                             "named_partitions",
                             "mixed_partitioners",
                             "stale_count",
                             "unknown_partitioner",
                             "keyless_pileup",
                             "split_keys",
                             "overloaded_broker",
                             "stuck_consumer",
                             "hot_key",
                             "skew",
                             "stuck_consumer",
                             "slow_consumers",
                             "overloaded_broker",
                             "switched_partitioner",
                             "unknown_lag"};
  static_assert(names.size() == static_cast<std::size_t>(trouble::unknown_lag) + 1);
  return names[static_cast<std::size_t>(cause)];
}

std::string partitions_words(const std::vector<std::int32_t>& partitions) {
  std::vector<std::string> numbers(partitions.size());
  std::ranges::transform(partitions, numbers.begin(),
                         [](std::int32_t each) { return std::to_string(each); });
  return (numbers.size() == 1 ? "partition " : "partitions ") + some_of(numbers);
}

std::string watched_text(const live_topic& topic) {
  return topic.watched_seconds < 1 ? fmt::format("{:.0f} ms", 1000 * topic.watched_seconds)
                                   : duration_text(topic.watched_seconds);
}

finding_words words_of(const live_finding& finding, const live_evidence& live,
                       const verdict& skew) {
  const live_topic& topic = live.topic;
  if (finding.group) return group_finding(topic, finding, topic.groups[*finding.group]);
  if (finding.cause == trouble::busy_broker) return busy_broker_finding(topic, finding);
  if (finding.cause == trouble::hot_key) return hot_key_finding(topic, finding);
  if (finding.cause != trouble::uneven_hash) return writer_finding_words(finding, live);
  return {.headline = "the partitioner distributes these keys unevenly.",
          .detail = fmt::format("The busiest is {}, with {:.3f} times the mean load.",
                                partitions_words(finding.partitions), skew.skew)};
}

}  // namespace keyway
