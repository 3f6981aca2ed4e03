#include "commands/survey/observation.hpp"

#include "base/clock.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;
using topic_list = std::vector<watched_topic*>;

// Calls take(topic, offsets) for each topic that answers.
template <class Take>
void ask_offsets(cluster_reader& cluster, const topic_list& topics, std::int64_t time,
                 const Take& take) {
  std::vector<offsets_job> jobs;
  jobs.reserve(topics.size());
  for (watched_topic* each : topics) jobs.emplace_back(each->topic, time);
  cluster.ask(jobs);
  for (std::size_t at = 0; at < jobs.size(); ++at) {
    if (!topics[at]->topic.failure) take(*topics[at], std::move(jobs[at].offsets));
  }
}

// A topic that needed a retry was answered later than the others, which matters little over
// seconds.
void ask_ends(cluster_reader& cluster, const topic_list& topics, topic_look watched_topic::* look) {
  const auto asked_at = steady_clock::now();
  ask_offsets(cluster, topics, RD_KAFKA_OFFSET_END, [&](watched_topic& each, auto ends) {
    (each.*look).ends = std::move(ends);
    (each.*look).time = asked_at;
  });
}

// Returns the names of the groups that read any of the topics.
std::set<std::string> add_groups(const group_census& census, const topic_list& topics,
                                 topic_look watched_topic::* look) {
  std::map<std::string_view, watched_topic*> by_name;
  for (watched_topic* each : topics) by_name[each->topic.name] = each;
  std::set<std::string> readers;
  for (const auto& [name, group] : census.groups) {
    for (const auto& [topic, use] : group.topics) {
      const auto each = by_name.find(topic);
      if (each == by_name.end() || group.kind == group_kind::share) continue;
      topic_group own = use_of(group, topic, each->second->topic.layout.count);
      if (!own.reads_topic()) continue;
      (each->second->*look).groups.readers.push_back(std::move(own));
      readers.insert(name);
    }
  }
  return readers;
}

class observer {
 public:
  observer(cluster_reader& cluster, const survey_request& request,
           const progress_handler& on_progress)
      : cluster_(&cluster), request_(&request), on_progress_(&on_progress) {}

  observation run() && {
    show("finding topics and groups");
    choose_topics();
    if (!finder_) return std::move(seen_);
    read_growths();
    watch(*finder_);
    measure_paces(*finder_);
    return std::move(seen_);
  }

 private:
  void show(std::string_view stage, double share = 0) const {
    (*on_progress_)({.stage = stage, .records = 0, .share = share});
  }

  [[nodiscard]] topic_list answering() {
    topic_list topics;
    for (watched_topic& each : seen_.topics) {
      if (!each.topic.failure) topics.push_back(&each);
    }
    return topics;
  }

  void choose_topics() {
    std::set<std::string> names = request_->named;
    for (const auto& join : request_->joins) names.insert(join.begin(), join.end());
    const std::set<std::string> named = names;
    for (const auto& [name, topic] : cluster_->listing().topics) {
      if (request_->matches ? request_->matches(name) : request_->named.empty()) names.insert(name);
    }
    std::vector<cluster_topic> topics = cluster_->open({names.begin(), names.end()});
    partition_counts counts;
    for (const cluster_topic& each : topics) {
      if (!each.failure) counts[each.name] = each.layout.count.value();
    }
    if (!counts.empty()) finder_.emplace(cluster_->groups(std::move(counts)));
    // This search only tells a Streams application's own topics, so it describes no group.
    const bool needs_groups = finder_ && std::ranges::any_of(names, may_be_of_streams);
    const std::set<std::string> groups =
        needs_groups ? finder_->find(std::set<std::string>{""}).all_names : std::set<std::string>();
    for (cluster_topic& each : topics) {
      if (request_->includes_internal || named.contains(each.name) ||
          !is_internal_topic(each.name, groups)) {
        seen_.topics.push_back({.topic = std::move(each)});
      } else {
        ++seen_.internal_topics_left_out;
      }
    }
    if (answering().empty()) finder_.reset();
    // Kafka denies a request about an absent topic unless this user may describe such a name.
    const auto probe = cluster_->open({"keyway-probe"}).front().failure;
    seen_.may_hide_topics =
        request_->named.empty() && probe && probe->cause == unread_cause::not_describable;
  }

  void read_growths() {
    watched_topic state{.topic = cluster_->open({request_->state_topic}).front()};
    ask_offsets(*cluster_, {&state}, RD_KAFKA_OFFSET_BEGINNING,
                [](watched_topic& each, auto starts) { each.starts = std::move(starts); });
    ask_ends(*cluster_, {&state}, &watched_topic::first);
    std::map<std::string, growth_history, std::less<>> histories;
    if (!state.topic.failure) {
      const auto apply = [&](std::int32_t, const record_view& record) {
        if (record.key && record.value)
          histories[std::string(*record.key)].apply(record.offset, *record.value);
      };
      read_job job(state.topic, {{0, state.starts[0], state.first.ends[0]}}, apply, 1024);
      cluster_->read({&job, 1}, [] {});
    }
    if (state.topic.failure && state.topic.failure->cause != unread_cause::absent)
      seen_.state_failure = state.topic.failure;
    for (watched_topic& each : seen_.topics) {
      if (const auto own = histories.find(each.topic.name);
          own != histories.end() && !seen_.state_failure)
        each.growths = std::move(own->second);
    }
  }

  void watch(group_finder& finder) {
    // This comes first, so that the topics that do not answer delay neither look.
    ask_offsets(*cluster_, answering(), RD_KAFKA_OFFSET_BEGINNING,
                [](watched_topic& each, auto starts) { each.starts = std::move(starts); });
    ask_ends(*cluster_, answering(), &watched_topic::first);
    seen_.groups = finder.find();
    const std::set<std::string> readers =
        add_groups(seen_.groups, answering(), &watched_topic::first);
    for (const auto& [name, group] : seen_.groups.groups) {
      if (group.is_withheld || group.kind == group_kind::unknown)
        seen_.withheld_groups.push_back(name);
    }
    finder.expect(readers);
    const bool has_lag =
        std::ranges::any_of(answering(), [](const auto* each) { return each->first.has_lag(); });
    wait_between_looks(request_->watch, has_lag, *on_progress_);
    ask_ends(*cluster_, answering(), &watched_topic::second);
    group_census later = finder.find(readers);
    add_groups(later, answering(), &watched_topic::second);
    seen_.groups.groups = std::move(later.groups);
    if (!seen_.groups.gap) seen_.groups.gap = later.gap;
    for (watched_topic* each : answering()) each->is_watched = true;
  }

  // Watches the groups that may need partitions more closely, and for two usual commit intervals.
  void measure_paces(group_finder& finder) {
    topic_list behind;
    topic_list short_of_partitions;
    std::set<std::string> groups;
    for (watched_topic* each : answering()) {
      // Only a record that has arrived could be the one that is waited for, so none is fetched.
      const live_topic topic = each->progress([](auto...) { return true; });
      bool is_behind = false;
      for (const live_group& group : topic.groups) {
        is_behind = is_behind || std::ranges::any_of(group.positions, &live_position::is_behind);
        if (!may_need_partitions(group)) continue;
        each->paces.push_back({.group = group.name});
        groups.insert(group.name);
      }
      if (is_behind) behind.push_back(each);
      if (!each->paces.empty()) short_of_partitions.push_back(each);
    }
    ask_offsets(*cluster_, behind, wall_clock_ms() - 300'000,
                [](watched_topic& each, auto offsets) { each.recent = std::move(offsets); });
    if (groups.empty()) return;

    finder.expect(groups);
    const std::chrono::duration<double> duration = request_->watch.value_or(11s);
    const auto interval = std::chrono::ceil<std::chrono::milliseconds>(duration / 44);
    std::vector<std::pair<double, group_census>> readings;
    for (const auto start = steady_clock::now();
         readings.empty() || readings.back().first < duration.count();) {
      if (!readings.empty()) sleep_for(std::max(interval, 100ms));
      group_census census = finder.find(groups);
      const std::chrono::duration<double> elapsed = steady_clock::now() - start;
      readings.emplace_back(elapsed.count(), std::move(census));
      show("measuring the consumers that are behind", std::min(elapsed / duration, 1.0));
    }
    const auto asked_at = steady_clock::now();
    ask_offsets(*cluster_, short_of_partitions, RD_KAFKA_OFFSET_END,
                [&](watched_topic& each, const auto& ends) {
                  const std::chrono::duration<double> elapsed = asked_at - each.first.time;
                  for (group_pace& pace : each.paces)
                    fill(pace, each, ends, elapsed.count(), readings);
                });
  }

  static void fill(group_pace& pace, const watched_topic& watched,
                   const std::vector<std::int64_t>& ends, double seconds,
                   const std::vector<std::pair<double, group_census>>& readings) {
    std::vector<std::vector<timed_offset>> commits(ends.size());
    for (const auto& [time, census] : readings) {
      const auto group = census.groups.find(pace.group);
      if (group == census.groups.end()) continue;
      const topic_group own = use_of(group->second, watched.topic.name, watched.topic.layout.count);
      for (std::size_t at = 0; at < ends.size(); ++at) {
        if (own.commits[at] >= 0)
          commits[at].push_back({.seconds = time, .offset = own.commits[at]});
      }
    }
    for (std::size_t at = 0; at < ends.size(); ++at) {
      pace.arrivals.push_back(static_cast<double>(ends[at] - watched.first.ends[at]) / seconds);
      const bool had_backlog = watched.second.commit_of(pace.group, at) < watched.first.ends[at];
      pace.speeds.push_back(had_backlog ? commit_rate(commits[at]) : std::nullopt);
    }
  }

  cluster_reader* cluster_;
  const survey_request* request_;
  const progress_handler* on_progress_;
  std::optional<group_finder> finder_;
  observation seen_;
};

}  // namespace

observation observe_cluster(cluster_reader& cluster, const survey_request& request,
                            const progress_handler& on_progress) {
  return observer(cluster, request, on_progress).run();
}

}  // namespace keyway
