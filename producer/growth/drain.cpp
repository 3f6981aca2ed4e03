#include "growth/drain.hpp"

#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "kafka/group_admin.hpp"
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

// Empty if every group is through.
std::string undrained_groups(growing_topic& topic, const topic_access& records,
                             const std::vector<std::int64_t>& ends, const growth_order& order) {
  const auto count = static_cast<std::int32_t>(ends.size());
  group_admin groups(topic.connection(), topic.name(), partition_count(count));
  const std::vector<std::string> names = groups_to_await(groups, order);
  auto commits = groups.commits(names);
  if (const auto& note = groups.note()) return "the cluster, as " + *note;
  const std::vector<std::int64_t> starts = topic.starts(count);
  record_check check(records);
  std::vector<std::string> behind;
  for (const std::string& name : names) {
    commits[name].resize(ends.size(), -1);
    for (std::size_t at = 0; at < ends.size(); ++at) {
      const std::int64_t next = std::max(commits[name][at], starts[at]);
      if (next >= ends[at] || !check.has_record(static_cast<std::int32_t>(at), next, ends[at]))
        continue;
      behind.push_back(name);
      break;
    }
  }
  if (behind.empty()) return {};
  return listed(behind) + " to commit every record; --ignore-group leaves a group out";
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

void await_owners(growing_topic& topic, const growth_state& growth, const growth_order& order) {
  for (waiting_voice voice(topic);;) {
    group_admin groups(topic.connection(), topic.name(), partition_count(growth.to));
    std::vector<std::string> unaware;
    std::vector<std::string> stopped;
    const std::vector<std::string> names = groups_to_await(groups, order);
    auto members = groups.members(names);
    for (const std::string& name : names) {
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
