#include "kafka/cluster/cluster_reader.hpp"

#include <fmt/core.h>

#include <thread>

#include "base/clock.hpp"
#include "kafka/direct/login.hpp"
#include "kafka/reader/consumer.hpp"
#include "placement/placement.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;

template <class Job>
std::vector<topic_job*> failed_among(const std::vector<Job*>& jobs) {
  std::vector<topic_job*> failed;
  for (Job* job : jobs) {
    if (job->error != RD_KAFKA_RESP_ERR_NO_ERROR) failed.push_back(job);
  }
  return failed;
}

template <class Job>
std::vector<Job*> pointers_to(std::span<Job> jobs) {
  std::vector<Job*> all;
  for (Job& job : jobs) {
    if (!job.topic->failure) all.push_back(&job);
  }
  return all;
}

std::optional<unread_topic> failure_in(const cluster_view& view, const std::string& name) {
  const auto listed = view.topics.find(name);
  if (listed == view.topics.end()) return unread_topic{.cause = unread_cause::absent};
  const auto& [error, layout] = listed->second;
  if (layout) return std::nullopt;
  if (error == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED)
    return unread_topic{.cause = unread_cause::not_describable};
  if (error == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART)
    return unread_topic{.cause = unread_cause::absent};
  return unread_topic{.cause = unread_cause::unreachable, .detail = rd_kafka_err2str(error)};
}

void follow_layout(cluster_topic& topic, const cluster_view& view) {
  topic.failure = failure_in(view, topic.name);
  if (topic.failure) {
    if (topic.failure->cause == unread_cause::absent) topic.failure->cause = unread_cause::deleted;
    return;
  }
  topic_description& layout = topic.layout;
  const topic_description now = view.topics.at(topic.name).layout.value_or(layout);
  if (now.count < layout.count || (now.id && layout.id && now.id != layout.id)) {
    topic.failure = {.cause = unread_cause::deleted, .detail = "and recreated"};
    return;
  }
  std::copy_n(now.leaders.begin(), layout.leaders.size(), layout.leaders.begin());
  std::copy_n(now.epochs.begin(), layout.epochs.size(), layout.epochs.begin());
}

}  // namespace

cluster_reader::cluster_reader(const client_config& config, fetcher_choice choice,
                               read_limits limits)
    : limits_(limits) {
  client_config own = config.for_connection_only();
  own.set_default("socket.nagle.disable", "true");
  const client first(RD_KAFKA_CONSUMER, own);
  listing_ = first.listing();
  std::string obstacle = obstacle_to_links(own);
  if (obstacle.empty() && own.get("client.rack")) obstacle = "only librdkafka supports client.rack";
  if (choice != fetcher_choice::librdkafka && obstacle.empty()) {
    source_ =
        direct_cluster(own, listing_.brokers, first.setting("isolation.level") == "read_committed");
    try {
      listing_ = source_->view({});
      return;
    } catch (const fetch_failure& failure) {
      obstacle = failure.what();
    }
  }
  if (choice == fetcher_choice::direct)
    throw std::invalid_argument("--fetcher direct: " + obstacle + "; leave out the flag");
  if (choice == fetcher_choice::automatic) fallback_reason_ = obstacle;
  source_ = librdkafka_cluster(own);
}

cluster_view cluster_reader::view_with_retries(
    const std::optional<std::vector<std::string>>& topics) {
  for (const auto deadline = clock::now() + 15s;; sleep_for(250ms)) {
    try {
      return source_->view(topics);
    } catch (const std::runtime_error& failure) {
      if (clock::now() > deadline)
        throw std::runtime_error(fmt::format("the cluster stopped answering: {}", failure.what()));
    }
  }
}

std::vector<cluster_topic> cluster_reader::open(const std::vector<std::string>& names) {
  // Only a request by name tells a denied topic from an absent one.
  std::vector<std::string> unlisted;
  std::ranges::copy_if(names, std::back_inserter(unlisted),
                       [&](const std::string& name) { return !listing_.topics.contains(name); });
  const cluster_view named = unlisted.empty() ? cluster_view() : view_with_retries(unlisted);
  std::vector<cluster_topic> topics;
  for (const std::string& name : names) {
    const cluster_view& view = listing_.topics.contains(name) ? listing_ : named;
    cluster_topic& topic = topics.emplace_back(cluster_topic{.name = name});
    topic.failure = failure_in(view, name);
    if (topic.failure) continue;
    topic.layout = view.topics.at(name).layout.value_or(topic.layout);
    topic.layout.brokers = view.brokers;
    topic.has_layout = true;
  }
  return topics;
}

void cluster_reader::refresh(std::span<cluster_topic* const> topics) {
  std::vector<std::string> names;
  for (const cluster_topic* topic : topics) {
    if (!topic->failure) names.push_back(topic->name);
  }
  if (names.empty()) return;
  const cluster_view view = view_with_retries(names);
  for (cluster_topic* topic : topics) {
    if (!topic->failure) follow_layout(*topic, view);
  }
}

void cluster_reader::recover(const std::vector<topic_job*>& failed,
                             clock::time_point failing_since) {
  const bool is_late = clock::now() - failing_since > retry_time_;
  if (is_late) retry_time_ = std::max(retry_time_ / 2, 1000ms);
  std::vector<cluster_topic*> topics;
  topics.reserve(failed.size());
  for (const topic_job* job : failed) topics.push_back(job->topic);
  sleep_for(100ms);
  refresh(topics);
  for (topic_job* job : failed) {
    std::optional<unread_topic>& failure = job->topic->failure;
    const rd_kafka_resp_err_t error = std::exchange(job->error, RD_KAFKA_RESP_ERR_NO_ERROR);
    if (failure) continue;
    if (error == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED) {
      failure = {.cause = unread_cause::not_readable};
    } else if (is_damage(error) || is_late) {
      failure = {.cause = is_damage(error) ? unread_cause::damaged : unread_cause::unreachable,
                 .detail = job->cause};
    }
  }
}

void cluster_reader::ask(std::span<offsets_job> jobs) {
  const auto start = clock::now();
  for (std::vector<offsets_job*> left = pointers_to(jobs); !left.empty();) {
    source_->ask(left);
    std::erase_if(left, [](const auto* job) { return job->error == RD_KAFKA_RESP_ERR_NO_ERROR; });
    if (left.empty()) return;
    recover(failed_among(left), start);
    std::erase_if(left, [](const auto* job) { return job->topic->failure.has_value(); });
  }
}

// Retention has deleted the start of a range since it was chosen.
void cluster_reader::skip_deleted_records(read_job& job) {
  offsets_job starts(*job.topic, RD_KAFKA_OFFSET_BEGINNING);
  ask({&starts, 1});
  if (job.topic->failure) return;
  for (offset_range& range : job.ranges) {
    range.begin = std::clamp(starts.offsets[static_cast<std::size_t>(range.partition)], range.begin,
                             range.end);
  }
}

void cluster_reader::read(std::span<read_job> jobs, const std::function<void()>& on_tick) {
  const std::uint64_t round_bytes =
      std::clamp<std::uint64_t>(limits_.bytes_a_second / 4, 16U << 10U, 8U << 20U);
  std::vector<read_job*> left = pointers_to(jobs);
  std::uint64_t offsets_before = UINT64_MAX;
  for (auto moved_at = clock::now(), refreshed_at = moved_at;;) {
    std::erase_if(left,
                  [](auto* job) { return job->topic->failure || offsets_in(job->ranges) == 0; });
    if (left.empty()) return;
    std::uint64_t offsets = 0;
    for (const read_job* job : left) offsets += offsets_in(job->ranges);
    const bool has_stalled = std::exchange(offsets_before, offsets) == offsets;
    if (bytes_left() == 0 || (has_stalled && clock::now() - moved_at > limits_.patience)) break;
    if (has_stalled) next_fetch_ = std::max(next_fetch_, clock::now() + 20ms);
    for (on_tick(); clock::now() < next_fetch_; on_tick())
      std::this_thread::sleep_until(std::min(next_fetch_, clock::now() + 100ms));
    const auto asked_at = clock::now();
    if (!has_stalled) moved_at = asked_at;

    const fetch_cost cost = source_->fetch(left, std::min(round_bytes, bytes_left()));
    bytes_read_ += cost.bytes;
    const std::chrono::duration<double> owed(share_of(cost.bytes, limits_.bytes_a_second));
    next_fetch_ = std::max(asked_at + std::chrono::duration_cast<clock::duration>(owed),
                           clock::now() + cost.throttle);
    for (read_job* job : left) {
      if (job->error == RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE ||
          job->error == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET)
        skip_deleted_records(*job);
    }
    if (const auto failed = failed_among(left); !failed.empty()) {
      recover(failed, moved_at);
    } else if (asked_at - std::max(moved_at, refreshed_at) > 1s) {
      // A recreated topic that is still empty answers with neither a record nor an error.
      std::vector<cluster_topic*> silent(left.size());
      std::ranges::transform(left, silent.begin(), &read_job::topic);
      refresh(silent);
      refreshed_at = clock::now();
    }
  }
  for (const read_job* job : left) {
    job->topic->failure = bytes_left() == 0
                              ? unread_topic{.cause = unread_cause::over_budget}
                              : unread_topic{.cause = unread_cause::unreachable,
                                             .detail = fmt::format("no record came in {} s",
                                                                   limits_.patience.count())};
  }
}

group_finder cluster_reader::groups(partition_counts topics) {
  return group_finder([this, topics = std::move(topics)] { return source_->groups(topics); });
}

}  // namespace keyway
