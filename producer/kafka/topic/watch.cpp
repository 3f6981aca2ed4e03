#include "kafka/topic/watch.hpp"

#include <algorithm>
#include <thread>

#include "kafka/client/offsets.hpp"
#include "kafka/topic/record_check.hpp"
#include "kafka/topic/topic_groups.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;

live_group group_between(const std::string& name, const topic_look& first, const topic_look& second,
                         const std::vector<std::int64_t>& starts, const record_test& has_record) {
  live_group group{.name = name, .assignor = {}, .members = {}, .positions = {}};
  group.positions.resize(starts.size());
  for (std::size_t at = 0; at < starts.size(); ++at) {
    const std::int64_t before = first.commit_of(name, at);
    const std::int64_t after = second.commit_of(name, at);
    live_position& position = group.positions[at];
    position.arrivals = second.ends[at] - first.ends[at];
    if (after < 0) {
      position.uncommitted = std::max<std::int64_t>(first.ends[at] - starts[at], 0);
      continue;
    }
    const std::int64_t next = std::max(after, starts[at]);
    position.lag = std::max<std::int64_t>(second.ends[at] - next, 0);
    position.advance = after - (before < 0 ? starts[at] : before);
    position.is_behind =
        next < first.ends[at] && has_record(static_cast<std::int32_t>(at), next, first.ends[at]);
  }
  return group;
}

void add_members(live_group& group, const group_members& known) {
  group.assignor = known.assignor;
  group.members = known.names;
  // During a rebalance, partitions are between owners.
  if (!known.is_settled) return;
  for (const auto& [partition, owner] : known.owners)
    group.positions[static_cast<std::size_t>(partition)].owner = owner;
}

}  // namespace

std::int64_t topic_look::commit_of(const std::string& group, std::size_t partition) const {
  const auto entry = std::ranges::lower_bound(groups.readers, group, {}, &topic_group::name);
  return entry == groups.readers.end() || entry->name != group ? -1 : entry->commits[partition];
}

bool topic_look::has_lag() const {
  return std::ranges::any_of(groups.readers, [&](const topic_group& group) {
    for (std::size_t at = 0; at < ends.size(); ++at) {
      if (std::max<std::int64_t>(group.commits[at], 0) < ends[at]) return true;
    }
    return false;
  });
}

void wait_between_looks(std::optional<std::chrono::milliseconds> duration, bool has_lag,
                        const progress_handler& on_progress) {
  using std::chrono::steady_clock;
  const std::chrono::duration<double> wait = duration.value_or(has_lag ? 6s : 2s);
  for (const auto start = steady_clock::now(); steady_clock::now() - start < wait;) {
    on_progress({.stage = "watching rates and commits",
                 .records = 0,
                 .share = (steady_clock::now() - start) / wait});
    std::this_thread::sleep_for(20ms);
  }
}

live_topic topic_between(const std::string& name, const topic_description& layout,
                         const topic_look& first, const topic_look& second,
                         const std::vector<std::int64_t>& starts, const record_test& has_record) {
  live_topic observed;
  observed.name = name;
  observed.brokers = std::max<std::size_t>(layout.brokers.size(), 1);
  observed.watched_seconds = std::chrono::duration<double>(second.time - first.time).count();
  for (std::size_t at = 0; at < layout.leaders.size(); ++at) {
    live_partition& partition = observed.partitions.emplace_back();
    partition.leader = layout.leaders[at];
    partition.rate =
        static_cast<double>(std::max<std::int64_t>(second.ends[at] - first.ends[at], 0)) /
        observed.watched_seconds;
  }
  for (const topic_group& reader : second.groups.readers) {
    live_group& group =
        observed.groups.emplace_back(group_between(reader.name, first, second, starts, has_record));
    if (reader.members) add_members(group, *reader.members);
  }
  std::ranges::stable_sort(observed.groups, std::greater(), &live_group::lag);
  return observed;
}

watch_result watch_topic(const topic_access& topic,
                         std::optional<std::chrono::milliseconds> duration,
                         const progress_handler& on_progress) {
  using std::chrono::steady_clock;
  const topic_description layout = topic.layout();
  const auto offsets = [&](std::int64_t time) {
    return topic.offsets_at(all_partitions(layout.count), time);
  };
  group_admin groups = groups_of(topic, layout.count);
  const auto take_look = [&](const std::optional<std::set<std::string>>& only) {
    return topic_look{.ends = offsets(RD_KAFKA_OFFSET_END),
                      .time = steady_clock::now(),
                      .groups = groups.survey(only)};
  };
  const topic_look first = take_look({});
  std::set<std::string> names;
  for (const topic_group& group : first.groups.readers) names.insert(group.name);
  wait_between_looks(duration, first.has_lag(), on_progress);
  const topic_look second = take_look(names);

  record_check check(topic);
  watch_result result{.topic = topic_between(topic.name(), layout, first, second,
                                             offsets(RD_KAFKA_OFFSET_BEGINNING),
                                             std::bind_front(&record_check::has_record, &check)),
                      .notes = {}};
  if (const auto gap = first.groups.gap ? first.groups.gap : second.groups.gap)
    result.notes.push_back(*gap);
  return result;
}

}  // namespace keyway
