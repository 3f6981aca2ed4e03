#include "growth/drain.hpp"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "decode/calendar.hpp"
#include "fetch/topic_groups.hpp"
#include "options/plugin_instance.hpp"
#include "report/text.hpp"
#include "scan/record_check.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;

// Says what it waits for when that changes, and every half minute.
class waiting_voice {
 public:
  explicit waiting_voice(const growing_topic& topic) : topic_(&topic) {}

  void wait_for(const std::string& what) {
    const auto now = std::chrono::steady_clock::now();
    if (std::exchange(last_, what) != what || now - said_at_ > 30s) {
      said_at_ = now;
      topic_->tell("waiting for " + what);
    }
    sleep_for(250ms);
  }

 private:
  const growing_topic* topic_;
  std::string last_;
  std::chrono::steady_clock::time_point said_at_;
};

std::vector<std::string> groups_to_await(group_admin& groups, const growth_order& order) {
  std::vector<std::string> names = groups.readers();
  std::erase_if(names,
                [&](const std::string& name) { return order.ignored_groups.contains(name); });
  return names;
}

// A group never commits on a partition from which `latest` has given it nothing.
std::string skipping_hint(const std::string& topic, const std::string& group,
                          const std::vector<std::size_t>& partitions) {
  return fmt::format(
      ". {} has no commit on some partitions. If auto.offset.reset=latest skipped their records, "
      "stop the group, run kafka-consumer-groups.sh with --group {} --reset-offsets --to-latest "
      "--topic {}:{} --execute, and start it again",
      quoted_key(group), shell_word(group), topic, fmt::join(partitions, ","));
}

// Empty if every group is through.
std::string undrained_groups(growing_topic& topic, const topic_access& records,
                             const std::vector<std::int64_t>& ends, const growth_order& order) {
  const auto count = static_cast<std::int32_t>(ends.size());
  group_admin groups = groups_of(records, partition_count(count));
  const std::vector<std::string> names = groups_to_await(groups, order);
  auto commits = groups.commits(names);
  if (const auto& note = groups.note()) return "the cluster, as " + *note;
  const std::vector<std::int64_t> starts = topic.starts(count);
  record_check check(records);
  std::vector<std::string> behind;
  std::string hint;
  for (const std::string& name : names) {
    commits[name].resize(ends.size(), -1);
    std::vector<std::size_t> uncommitted;
    bool lags = false;
    for (std::size_t at = 0; at < ends.size() && !lags; ++at) {
      const std::int64_t next = std::max(commits[name][at], starts[at]);
      if (next >= ends[at] || !check.has_record(static_cast<std::int32_t>(at), next, ends[at]))
        continue;
      lags = commits[name][at] >= 0;
      if (!lags) uncommitted.push_back(at);
    }
    if (lags || !uncommitted.empty()) behind.push_back(name);
    if (!lags && !uncommitted.empty()) hint = skipping_hint(topic.name(), name, uncommitted);
  }
  if (behind.empty()) return {};
  return listed(behind) + " to commit every record; --ignore-group leaves a group out" + hint;
}

}  // namespace

std::int64_t await_drained(growing_topic& topic, std::int32_t count, const growth_order& order) {
  const topic_access records(topic.config(), topic.name(), fetcher_choice::automatic);
  waiting_voice voice(topic);
  std::vector<std::int64_t> ends = topic.ends(count);
  auto quiet_since = std::chrono::steady_clock::now();
  std::string awaited = duration_text(std::chrono::duration<double>(order.quiet_time).count()) +
                        " without a new record";
  while (!awaited.empty()) {
    voice.wait_for(awaited);
    const auto now = std::chrono::steady_clock::now();
    if (now - quiet_since >= order.quiet_time)
      awaited = undrained_groups(topic, records, ends, order);
    if (std::vector<std::int64_t> later = topic.ends(count); later != ends) {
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
  const topic_access records(topic.config(), topic.name(), fetcher_choice::automatic);
  for (waiting_voice voice(topic);;) {
    group_admin groups = groups_of(records, partition_count(growth.to));
    std::vector<std::string> unseen;
    std::vector<std::string> unaware;
    std::vector<std::string> stopped;
    const std::vector<std::string> names = groups_to_await(groups, order);
    auto members = groups.members(names);
    for (const std::string& name : names) {
      if (!members.contains(name)) {
        unseen.push_back(name);
        continue;
      }
      const auto& owners = members[name].owners;
      if (members[name].names.empty()) {
        stopped.push_back(name);
      } else if (std::distance(owners.lower_bound(growth.from), owners.end()) <
                 growth.to - growth.from) {
        unaware.push_back(name);
      }
    }
    if (const auto& note = groups.note()) {
      voice.wait_for("the cluster, as " + *note);
    } else if (!unaware.empty()) {
      voice.wait_for(listed(unaware) +
                     " to take the new partitions, at a metadata refresh or a restart; "
                     "--ignore-group leaves a group out");
    } else if (!unseen.empty() && wall_clock_ms() < known_to_all) {
      voice.wait_for(fmt::format(
          "--metadata-refresh to pass, at {}, as the members of {} cannot be seen: a librdkafka of "
          "2.10 or later sees those of a KIP-848 group",
          utc_text(known_to_all), listed(unseen)));
    } else {
      if (stopped.empty()) return;
      topic.tell(listed(stopped) +
                 ": no member is running. Under auto.offset.reset=latest, start one before the "
                 "producers, or it skips records");
      return;
    }
  }
}

}  // namespace keyway
