#include "kafka/growth/drain.hpp"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "base/calendar.hpp"
#include "base/clock.hpp"
#include "base/text.hpp"
#include "kafka/growth/barrier.hpp"
#include "kafka/topic/record_check.hpp"
#include "kafka/topic/topic_groups.hpp"

namespace keyway {
namespace {

// The result has no share groups. A share group stops the growth unless it is ignored or forced.
group_survey groups_to_await(group_admin& groups, const growth_order& order) {
  group_survey survey = groups.survey();
  std::erase_if(survey.readers, [&](const topic_group& group) {
    return order.ignored_groups.contains(group.name);
  });
  return survey;
}

// If `latest` made a group skip all of a partition's records, the group never commits there.
std::string skipping_hint(const std::string& topic, const std::string& group,
                          const std::vector<std::size_t>& partitions) {
  return fmt::format(
      ". {} has no committed offset on some partitions. If auto.offset.reset=latest skipped their "
      "records, "
      "stop the group, run kafka-consumer-groups.sh with --group {} --reset-offsets --to-latest "
      "--topic {}:{} --execute, and start it again",
      quoted_key(group), shell_word(group), topic, fmt::join(partitions, ","));
}

// Says what the drain still waits for. The text is empty if every group has caught up.
std::string undrained_groups(growing_topic& topic, group_admin& groups,
                             const std::vector<std::int64_t>& ends, const growth_order& order) {
  const group_survey survey = groups_to_await(groups, order);
  if (survey.gap) return "the cluster, because " + *survey.gap;
  const std::vector<std::int64_t> starts = topic.starts(static_cast<std::int32_t>(ends.size()));
  record_check check(topic.records());
  std::vector<std::string> behind;
  std::string hint;
  for (const topic_group& group : survey.readers) {
    const std::string& name = group.name;
    std::vector<std::size_t> uncommitted;
    bool lags = false;
    for (std::size_t at = 0; at < ends.size() && !lags; ++at) {
      const std::int64_t next = std::max(group.commits[at], starts[at]);
      if (next >= ends[at] || !check.has_record(static_cast<std::int32_t>(at), next, ends[at]))
        continue;
      lags = group.commits[at] >= 0;
      if (!lags) uncommitted.push_back(at);
    }
    if (lags || !uncommitted.empty()) behind.push_back(name);
    if (!lags && !uncommitted.empty()) hint = skipping_hint(topic.name(), name, uncommitted);
  }
  if (behind.empty()) return {};
  const std::vector<std::int64_t> stable =
      topic.stable_ends(static_cast<std::int32_t>(ends.size()));
  if (const auto open = std::ranges::mismatch(stable, ends, std::greater_equal()).in1;
      open != stable.end())
    return fmt::format("an open transaction on partition {} to end", open - stable.begin());
  return listed(behind) + " to commit every record (--ignore-group skips a group)" + hint;
}

}  // namespace

std::int64_t await_drained(growing_topic& topic, std::int32_t count, const growth_order& order) {
  group_admin groups = groups_of(topic.records(), partition_count(count));
  waiting_voice voice(topic);
  std::vector<std::int64_t> ends = await_replication(topic, count).offsets;
  auto quiet_since = std::chrono::steady_clock::now();
  std::string awaited = duration_text(std::chrono::duration<double>(order.quiet_time).count()) +
                        " without a new record";
  while (!awaited.empty()) {
    voice.wait_for(awaited);
    const auto now = std::chrono::steady_clock::now();
    if (now - quiet_since >= order.quiet_time)
      awaited = undrained_groups(topic, groups, ends, order);
    if (std::vector<std::int64_t> later = await_replication(topic, count).offsets; later != ends) {
      ends = std::move(later);
      quiet_since = std::chrono::steady_clock::now();
      awaited = "the producers to stop: records are still arriving";
    }
  }
  topic.tell("drained: every group has committed every record");
  return std::reduce(ends.begin(), ends.end());
}

void await_owners(growing_topic& topic, const growth_terms& added, const growth_order& order) {
  const growth_state& growth = added.state;
  const std::int64_t known_to_all =
      added.added_at.value_or(0) + added.waits.metadata_refresh.count();
  group_admin groups = groups_of(topic.records(), partition_count(growth.to));
  for (waiting_voice voice(topic);;) {
    std::vector<std::string> unseen;
    std::vector<std::string> unaware;
    const group_survey survey = groups_to_await(groups, order);
    for (const topic_group& group : survey.readers) {
      if (!group.members) {
        unseen.push_back(group.name);
        continue;
      }
      const auto& owners = group.members->owners;
      if (!group.members->names.empty() &&
          std::distance(owners.lower_bound(growth.from), owners.end()) < growth.to - growth.from) {
        unaware.push_back(group.name);
      }
    }
    if (survey.gap) {
      voice.wait_for("the cluster, because " + *survey.gap);
    } else if (!unaware.empty()) {
      voice.wait_for(listed(unaware) +
                     " to be assigned the new partitions, which takes a metadata refresh or a "
                     "restart (--ignore-group skips a group)");
    } else if (!unseen.empty() && wall_clock_ms() < known_to_all) {
      voice.wait_for(
          fmt::format("--metadata-refresh to pass, at {}, because keyway cannot see the members of "
                      "{}. For a KIP-848 group, that needs librdkafka 2.10 or later",
                      utc_text(known_to_all), listed(unseen)));
    } else {
      return;
    }
  }
}

}  // namespace keyway
