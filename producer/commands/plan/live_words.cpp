#include "commands/plan/live_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/calendar.hpp"
#include "base/text.hpp"

namespace keyway {
namespace {

std::string owner_text(const live_group& group, std::size_t partition) {
  const std::optional<std::size_t> owner = group.positions[partition].owner;
  if (!group.members) return "unknown";
  return owner ? shown_key((*group.members)[*owner], 32) : "none";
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
    groups = "no group is behind on a partition where it has committed";
  }
  const conclusion_kind kind = plan.conclusion;
  const bool is_well = kind == conclusion_kind::well || kind == conclusion_kind::stay ||
                       kind == conclusion_kind::change;
  return {
      .headline = is_well && plan.breaches.empty()
                      ? "nothing is wrong."
                      : "no fault was seen in the keys, the groups or the leaders.",
      .detail = fmt::format(
          "{}, no broker leads too much of the load, and {}.",
          plan.remedies.empty() ? "No key is hot" : "No single key overloads a partition", groups)};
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

std::vector<finding_words> diagnosis_words(const decision& plan, const live_evidence& live) {
  const live_topic& topic = live.topic;
  if (plan.findings.empty()) return {no_finding(plan, topic)};
  std::vector<finding_words> words;
  for (const live_finding& finding : plan.findings) {
    words.push_back(words_of(finding, live, plan.skew));
    if (finding.cause == trouble::uneven_hash) words.back().next = verdict_words(plan).next;
  }
  return words;
}

std::vector<finding_words> labelled_diagnosis(const decision& plan, const live_evidence& live) {
  std::vector<finding_words> words = diagnosis_words(plan, live);
  // The conclusion gives the next step for the first finding.
  if (!plan.findings.empty() && plan.conclusion != conclusion_kind::blocked)
    words.front().next.clear();
  for (finding_words& each : words)
    each.headline.insert(0, &each == words.data() ? "Diagnosis: " : "Also: ");
  return words;
}

std::string observation_words(const live_topic& topic) {
  std::string sample = topic.is_sample_whole ? "the whole topic" : "the topic's newest records";
  if (topic.sampled_since) sample += ", starting at " + utc_text(*topic.sampled_since);
  return fmt::format(
      "Topic {} has {}. It received {} records a second while keyway watched it for {}. The sample "
      "is {}.",
      topic.name, counted(topic.partitions.size(), "partition"), rate_text(topic.rate()),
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
  heading.emplace_back("top keys (share of the partition)");
  rows.add(std::move(heading));
  const std::uint64_t load = topic.sampled_load();
  for (const std::size_t at : shown) {
    const live_partition& each = topic.partitions[at];
    std::vector<std::string> cells{std::to_string(at),
                                   each.leader < 0 ? "none" : std::to_string(each.leader),
                                   rate_text(each.rate), percent(each.sampled.load, load)};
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
