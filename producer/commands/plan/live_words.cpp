#include "commands/plan/live_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "base/calendar.hpp"
#include "base/text.hpp"
#include "commands/plan/writer_words.hpp"

namespace keyway {
namespace {

std::string live_rate_text(double rate) {
  return rate > 0 && rate < 10 ? fmt::format("{:.1f}", rate)
                               : grouped(static_cast<std::uint64_t>(std::llround(rate)));
}

std::string owner_text(const live_group& group, std::size_t partition) {
  const std::optional<std::size_t> owner = group.positions[partition].owner;
  if (!group.members) return "unknown";
  return owner ? shown_key((*group.members)[*owner], 32) : "none";
}

// A member's name is its client id, a slash and its host.
std::string member_words(const std::string& name) {
  const std::size_t slash = name.rfind('/');
  if (slash == std::string::npos) return "client " + shown_key(name);
  return fmt::format("client {} on host {}", shown_key(name.substr(0, slash)),
                     shown_key(name.substr(slash + 1)));
}

std::string watched_text(const live_topic& topic) {
  return topic.watched_seconds < 1 ? fmt::format("{:.0f} ms", 1000 * topic.watched_seconds)
                                   : duration_text(topic.watched_seconds);
}

finding_words hot_key_finding(const live_topic& topic, const live_finding& found) {
  const auto at = static_cast<std::size_t>(found.partitions.front());
  const live_partition& partition = topic.partitions[at];
  const hot_key& hot = partition.top_keys.front();
  std::string detail = fmt::format(
      "It has {} of the sample, and its partition {}, where an even share is {}.",
      percent(hot.size.load, topic.sampled_load()),
      percent(partition.sampled.load, topic.sampled_load()), percent(1, topic.partitions.size()));
  std::vector<std::string> behind;
  for (const live_group& group : topic.groups) {
    if (group.positions[at].is_behind) behind.push_back(shown_key(group.name));
  }
  if (!behind.empty()) detail += fmt::format(" Behind on that partition: {}.", some_of(behind));
  if (found.partitions.size() > 1) {
    detail += fmt::format(" Other keys are hot on {}.",
                          partitions_words({found.partitions.begin() + 1, found.partitions.end()}));
  }
  return {.headline = fmt::format("a hot key, {}, on partition {}.", quoted_key(hot.label()), at),
          .detail = detail + " More partitions or consumers will not divide one key.",
          .next = "Give its records a finer key, or spread it, if their order allows that."};
}

finding_words group_finding(const live_topic& topic, const live_finding& found,
                            const live_group& group) {
  std::uint64_t lag = 0;
  std::int64_t growth = 0;
  std::set<std::string> owners;
  for (const std::int32_t partition : found.partitions) {
    const live_position& position = group.positions[static_cast<std::size_t>(partition)];
    lag += static_cast<std::uint64_t>(position.lag.value_or(0));
    growth += position.arrivals - position.advance;
    if (position.owner && group.members)
      owners.insert(member_words((*group.members)[*position.owner]));
  }
  const std::string name = shown_key(group.name);
  const std::string behind =
      (lag == 0 ? "" : grouped(lag) + ' ') + "behind on " + partitions_words(found.partitions);
  if (found.cause == trouble::unknown_lag) {
    return {.headline = fmt::format("the lag of group {} is unknown.", name),
            .detail = fmt::format(
                "It owns {}, with records, and has never committed there. It is stuck on "
                "the first, or started at the end, or keeps its offsets elsewhere.",
                partitions_words(found.partitions)),
            .next = "Look at where its consumers are on those partitions."};
  }
  if (found.cause == trouble::unowned_partitions) {
    return {.headline = fmt::format("group {} is running, but no member owns {}.", name,
                                    partitions_words(found.partitions)),
            .detail =
                "Nobody in the group reads the records there. A client that does not watch for "
                "new partitions does that after a growth, and a rebalance does it for a moment.",
            .next =
                "Restart one of its consumers, so that it rebalances. Give it "
                "auto.offset.reset=earliest first, or it skips those records."};
  }
  const std::string watched = watched_text(topic);
  if (found.cause == trouble::stopped_group) {
    return {.headline = fmt::format("a stopped consumer: group {} has no member.", name),
            .detail = fmt::format("It is {}, and committed nothing in {}.", behind, watched),
            .next = "Start its consumers, or delete the group if it is out of use."};
  }
  if (found.cause == trouble::stuck_member) {
    return {
        .headline = fmt::format("a stuck consumer in group {}.", name),
        .detail = fmt::format("It is {}, and committed nothing there in {}. One that commits less "
                              "often looks the same, unless --watch is longer.",
                              behind, watched),
        .next = fmt::format(
            "Look at {}, and at the record where it stopped: more partitions will not help.",
            owners.empty() ? "the consumer" : some_of({owners.begin(), owners.end()}))};
  }
  if (found.cause == trouble::slow_group) {
    return {.headline = fmt::format("group {} is too slow.", name),
            .detail = fmt::format(
                "It is {}, and though it commits, its lag there grows by {} a second.", behind,
                live_rate_text(static_cast<double>(growth) / topic.watched_seconds)),
            .next = "Give it faster or more consumers."};
  }
  return {.headline = fmt::format("an overloaded broker, {}.", found.broker.value_or(-1)),
          .detail = fmt::format(
              "Group {} is {}, all led by that broker, and keeps up on the other brokers.", name,
              behind),
          .next = "Check the broker's disk and network, or move leaders off it."};
}

finding_words busy_broker_finding(const live_topic& topic, const live_finding& found) {
  std::uint64_t load = 0;
  for (const std::int32_t partition : found.partitions)
    load += topic.partitions[static_cast<std::size_t>(partition)].sampled.load;
  return {.headline = fmt::format("an overloaded broker, {}.", found.broker.value_or(-1)),
          .detail = fmt::format(
              "Of {}, it leads {} of the sample, on {}.", counted(topic.brokers, "broker"),
              percent(load, topic.sampled_load()), partitions_words(found.partitions)),
          .next = "Elect the preferred leaders, or reassign partitions."};
}

finding_words no_finding(const decision& plan, const live_topic& topic) {
  const auto any_position = [&](const auto& holds) {
    return std::ranges::any_of(topic.groups, [&](const live_group& group) {
      return std::ranges::any_of(group.positions, holds);
    });
  };
  const char* groups = "every group keeps up";
  if (topic.groups.empty()) {
    groups = "no consumer group was seen";
  } else if (any_position(&live_position::is_behind)) {
    groups = "no group's lag was seen to grow";
  } else if (any_position([](const live_position& each) { return each.uncommitted > 0; })) {
    groups = "no group is behind where it has committed";
  }
  const conclusion_kind kind = conclude(plan);
  const bool is_well = kind == conclusion_kind::well || kind == conclusion_kind::stay ||
                       kind == conclusion_kind::change;
  return {
      .headline = is_well && breaches_of(plan).empty()
                      ? "nothing is wrong."
                      : "no fault was seen in the keys, the groups or the leaders.",
      .detail = fmt::format(
          "{}, no broker leads too much, and {}.",
          plan.remedies.empty() ? "No key is hot" : "No one key overloads a partition", groups)};
}

std::string top_keys_text(const live_partition& partition) {
  constexpr std::size_t most_cells = 30;
  std::string text;
  for (const hot_key& hot : partition.top_keys) {
    if (display_width(text) > most_cells) break;
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", shown_key(hot.label(), 36),
                        percent(hot.size.load, partition.sampled.load));
  }
  return text;
}

}  // namespace

const char* trouble_name(trouble cause) noexcept {
  switch (cause) {
    case trouble::unowned_partitions:
      return "unowned_partitions";
    case trouble::named_partitions:
      return "named_partitions";
    case trouble::mixed_writers:
      return "mixed_partitioners";
    case trouble::stale_count:
      return "stale_count";
    case trouble::unknown_writer:
      return "unknown_partitioner";
    case trouble::keyless_pileup:
      return "keyless_pileup";
    case trouble::split_keys:
      return "split_keys";
    case trouble::uneven_hash:
      return "skew";
    case trouble::switched_writer:
      return "switched_partitioner";
    case trouble::hot_key:
      return "hot_key";
    case trouble::stuck_member:
    case trouble::stopped_group:
      return "stuck_consumer";
    case trouble::slow_group:
      return "slow_consumers";
    case trouble::unknown_lag:
      return "unknown_lag";
    default:
      return "overloaded_broker";
  }
}

std::string partitions_words(const std::vector<std::int32_t>& partitions) {
  std::vector<std::string> numbers(partitions.size());
  std::ranges::transform(partitions, numbers.begin(),
                         [](std::int32_t each) { return std::to_string(each); });
  return (numbers.size() == 1 ? "partition " : "partitions ") + some_of(numbers);
}

std::string full_detail(const finding_words& words) {
  return words.next.empty() ? words.detail : words.detail + ' ' + words.next;
}

std::vector<finding_words> diagnosis_words(const decision& plan, const live_evidence& live) {
  const live_topic& topic = live.topic;
  if (plan.findings.empty()) return {no_finding(plan, topic)};
  std::vector<finding_words> words;
  for (const live_finding& found : plan.findings) {
    if (found.group) {
      words.push_back(group_finding(topic, found, topic.groups[*found.group]));
    } else if (found.cause == trouble::busy_broker) {
      words.push_back(busy_broker_finding(topic, found));
    } else if (found.cause == trouble::hot_key) {
      words.push_back(hot_key_finding(topic, found));
    } else if (found.cause == trouble::uneven_hash) {
      words.push_back({.headline = "the partitioner shares these keys out unevenly.",
                       .detail = fmt::format("The busiest, {}, has {:.3f} times the mean.",
                                             partitions_words(found.partitions), plan.skew.skew),
                       .next = verdict_words(plan).next});
    } else {
      words.push_back(writer_finding_words(found, live));
    }
  }
  return words;
}

std::string observation_words(const live_topic& topic) {
  std::string sample = topic.is_sample_whole ? "all that it holds" : "its newest records";
  if (const auto since =
          topic.sampled_since ? timestamp_text(*topic.sampled_since, 1000) : std::nullopt)
    sample += fmt::format(", since {}Z", since->substr(0, since->find('.')));
  return fmt::format(
      "Topic {} has {}, and took {} records a second in the {} that it was watched. The sample is "
      "{}.",
      topic.name, counted(topic.partitions.size(), "partition"), live_rate_text(topic.rate()),
      watched_text(topic), sample);
}

table live_partitions_table(const live_topic& topic, std::size_t most_rows) {
  const live_group* group = topic.groups.empty() ? nullptr : topic.groups.data();
  std::vector<std::size_t> shown(topic.partitions.size());
  std::iota(shown.begin(), shown.end(), std::size_t{0});
  const bool is_cut = shown.size() > most_rows;
  if (is_cut) {
    std::ranges::stable_sort(shown, std::greater(), [&](std::size_t at) {
      const bool is_behind = group != nullptr && group->positions[at].is_behind;
      return std::pair(is_behind ? group->positions[at].lag : 0, topic.partitions[at].sampled.load);
    });
    shown.resize(most_rows / 2);
  }
  table rows(group == nullptr ? "rrrrl" : "rrrrrll");
  std::vector<std::string> heading{"partition", "leader", "records/s", "sample"};
  if (group != nullptr)
    heading.insert(heading.end(), {"lag", "owner in " + shown_key(group->name, 24)});
  heading.emplace_back("top keys, with their share of it");
  rows.add(std::move(heading));
  const std::uint64_t load = topic.sampled_load();
  for (const std::size_t at : shown) {
    const live_partition& each = topic.partitions[at];
    std::vector<std::string> cells{std::to_string(at),
                                   each.leader < 0 ? "none" : std::to_string(each.leader),
                                   live_rate_text(each.rate), percent(each.sampled.load, load)};
    if (group != nullptr) {
      const auto lag = group->positions[at].lag;
      cells.insert(cells.end(),
                   {lag ? grouped(static_cast<std::uint64_t>(*lag)) : "-", owner_text(*group, at)});
    }
    cells.push_back(top_keys_text(each));
    rows.add(std::move(cells));
  }
  if (is_cut) rows.add({grouped(topic.partitions.size() - shown.size()) + " more"});
  return rows;
}

table live_groups_table(const live_topic& topic) {
  table rows("lrlrr");
  rows.add({"group", "members", "assignor", "lag", "partitions behind"});
  for (const live_group& group : topic.groups) {
    const auto behind = std::ranges::count_if(group.positions, &live_position::is_behind);
    rows.add({shown_key(group.name), group.members ? grouped(group.members->size()) : "unknown",
              printable(group.assignor),
              (group.uncommitted() > 0 ? "≥" : "") + grouped(group.lag()), std::to_string(behind)});
  }
  return rows;
}

}  // namespace keyway
