// Asks each broker about all of its partitions at once, over one connection.
#include <fmt/core.h>

#include "kafka/cluster/cluster_source.hpp"
#include "kafka/direct/batched_fetch.hpp"
#include "kafka/direct/broker_panel.hpp"
#include "kafka/direct/direct_groups.hpp"
#include "kafka/direct/login.hpp"
#include "kafka/direct/newest_view.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;

std::string partition_cause(std::int32_t partition, std::string_view cause) {
  return fmt::format("partition {}: {}", partition, cause);
}

// Takes each topic from the broker that knows it best.
cluster_view newest_of(const std::vector<cluster_view>& views) {
  std::vector<broker_view> parts(views.size());
  const auto newest = [&]() -> const cluster_view& {
    const broker_view* best = newest_view(parts);
    if (best == nullptr) throw fetch_failure("the brokers disagree about the topics");
    return views[static_cast<std::size_t>(best - parts.data())];
  };
  std::set<std::string> names;
  for (std::size_t at = 0; at < views.size(); ++at) {
    parts[at] = {.source = views[at].source, .brokers = views[at].brokers, .topic = {}};
    for (const auto& [name, topic] : views[at].topics) names.insert(name);
  }
  const cluster_view& general = newest();
  cluster_view merged{.source = general.source, .brokers = general.brokers, .topics = {}};
  for (const std::string& name : names) {
    for (std::size_t at = 0; at < views.size(); ++at) {
      const auto own = views[at].topics.find(name);
      parts[at].topic = own == views[at].topics.end() ? std::nullopt : own->second.layout;
    }
    // Brokers disagree for a moment about a topic that is being created or deleted. On a busy
    // cluster there is always such a topic, and requests with a wrong leader are refused anyway.
    const cluster_view& best = newest_view(parts) == nullptr ? general : newest();
    if (const auto own = best.topics.find(name); own != best.topics.end())
      merged.topics.insert(*own);
  }
  return merged;
}

class direct_cluster_source final : public cluster_source {
 public:
  direct_cluster_source(client_config config, std::map<std::int32_t, broker_address> brokers,
                        bool reads_committed)
      : config_(std::move(config)),
        settings_(link_settings_of(config_)),
        brokers_(std::move(brokers)),
        reads_committed_(reads_committed) {}

  cluster_view view(const std::optional<std::vector<std::string>>& topics) override {
    std::vector<std::int32_t> all;
    all.reserve(brokers_.size());
    for (const auto& [broker, address] : brokers_) all.push_back(broker);
    std::map<std::int32_t, std::optional<std::vector<std::string>>> questions;
    for (const std::int32_t broker : a_few_of(all)) questions[broker] = topics;
    std::vector<cluster_view> views;
    std::string failure;
    ask_brokers(
        questions, 5s,
        [](broker_link& link, const auto& names) {
          if (!link.supports(fetch_api)) link.fail("it does not support version 10 of Fetch");
          return request_listing(link, names);
        },
        [&](std::int32_t broker, cluster_view view) {
          view.source = broker;
          views.push_back(std::move(view));
        },
        [&](const auto&, const std::string& cause) { failure = cause; });
    if (views.empty()) throw fetch_failure(failure);
    cluster_view newest = newest_of(views);
    brokers_ = newest.brokers;
    return newest;
  }

  void ask(std::span<offsets_job* const> jobs) override {
    std::map<std::string, offsets_job*> by_topic;
    std::map<std::int32_t, offset_questions> questions;
    for (offsets_job* job : jobs) {
      const topic_description& layout = job->topic->layout;
      by_topic[job->topic->name] = job;
      job->offsets.assign(layout.leaders.size(), unanswered);
      for (std::int32_t partition = 0; partition < layout.count.value(); ++partition) {
        const std::optional<std::int32_t> leader = leader_for(*job, partition);
        if (!leader) continue;
        offset_question& question = questions[*leader][job->topic->name];
        question.partitions[partition] = layout.epochs[static_cast<std::size_t>(partition)];
        question.time = job->time;
      }
    }
    ask_brokers(
        questions, 20s,
        [committed = reads_committed_](broker_link& link, const offset_questions& own) {
          return request_offset_rows(link, own, committed);
        },
        [&](std::int32_t, const std::vector<offset_row>& rows) {
          for (const offset_row& row : rows) take(row, *by_topic.at(row.topic));
        },
        [&](const auto& own, const std::string& cause) { fail_all(own, by_topic, cause); });
    for (offsets_job* job : jobs) {
      const std::int64_t least = job->time < 0 ? 0 : -1;
      if (job->error == RD_KAFKA_RESP_ERR_NO_ERROR && std::ranges::min(job->offsets) < least)
        job->fail(RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE, "a leader has no offsets yet");
    }
  }

  fetch_cost fetch(std::span<read_job* const> jobs, std::uint64_t most_bytes) override {
    std::map<std::string, read_job*> by_topic;
    std::map<std::int32_t, fetch_questions> questions;
    for (read_job* job : jobs) {
      by_topic[job->topic->name] = job;
      for (const offset_range& range : job->ranges) {
        if (range.size() <= 0) continue;
        if (const std::optional<std::int32_t> leader = leader_for(*job, range.partition)) {
          questions[*leader][job->topic->name].push_back({.partition = range.partition,
                                                          .offset = range.begin,
                                                          .most_bytes = limit_for(*job, range)});
        }
      }
    }
    const auto each_broker =
        static_cast<std::int32_t>(most_bytes / std::max<std::size_t>(questions.size(), 1));
    fetch_cost cost;
    ask_brokers(
        questions, 20s,
        [each_broker, committed = reads_committed_](broker_link& link, const fetch_questions& own) {
          return request_records(link, own, each_broker, committed);
        },
        [&](std::int32_t, fetched_partitions answer) {
          cost.throttle = std::max(cost.throttle, answer.throttle);
          for (fetched_partition& row : answer.rows) {
            cost.bytes += row.batches.size();
            take(row, *by_topic.at(row.topic));
          }
        },
        [&](const auto& own, const std::string& cause) { fail_all(own, by_topic, cause); });
    return cost;
  }

  std::unique_ptr<group_source> groups(const partition_counts& /*topics*/) override {
    return direct_groups([this] { return view(std::vector<std::string>()).brokers; }, config_,
                         settings_);
  }

 private:
  static constexpr std::int64_t unanswered = -2;

  // Sends every broker its question, and then calls `take` or `miss` for each, on this thread.
  template <class Question, class Send, class Take, class Miss>
  void ask_brokers(const std::map<std::int32_t, Question>& questions, std::chrono::seconds patience,
                   const Send& send, const Take& take, const Miss& miss) {
    using answer = std::invoke_result_t<Send, broker_link&, const Question&>;
    std::map<std::int32_t, std::future<answer>> answers;
    for (const auto& [broker, question] : questions) {
      const broker_address& address = brokers_.at(broker);
      broker_line& line = lines_.try_emplace(address, address, config_, &settings_).first->second;
      answers[broker] =
          line.ask([send, own = question](broker_link& link) { return send(link, own); });
    }
    const auto deadline = broker_line::clock::now() + patience;
    for (auto& [broker, future] : answers) {
      try {
        if (future.wait_until(deadline) != std::future_status::ready) {
          lines_.erase(brokers_.at(broker));
          throw fetch_failure(fmt::format("broker {} does not answer", broker));
        }
        take(broker, future.get());
      } catch (const fetch_failure& failure) {
        miss(questions.at(broker), failure.what());
      }
    }
  }

  template <class Questions, class Job>
  static void fail_all(const Questions& questions, const std::map<std::string, Job*>& by_topic,
                       const std::string& cause) {
    for (const auto& [topic, question] : questions)
      by_topic.at(topic)->fail(RD_KAFKA_RESP_ERR__TRANSPORT, cause);
  }

  // Fails the job if the partition has no leader.
  std::optional<std::int32_t> leader_for(topic_job& job, std::int32_t partition) const {
    const std::int32_t leader = job.topic->layout.leaders[static_cast<std::size_t>(partition)];
    if (brokers_.contains(leader)) return leader;
    job.fail(RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE,
             fmt::format("partition {} has no leader", partition));
    return std::nullopt;
  }

  // A generous limit would also bring the records that have arrived since the range was chosen.
  static std::int32_t limit_for(const read_job& job, const offset_range& range) {
    constexpr double usual_batch = 17 << 10;
    const double expected =
        static_cast<double>(range.size()) * static_cast<double>(job.bytes_per_offset);
    return static_cast<std::int32_t>(std::min<double>(expected + usual_batch, 1 << 20));
  }

  static void take(const offset_row& row, offsets_job& job) {
    if (row.error != RD_KAFKA_RESP_ERR_NO_ERROR) {
      job.fail(row.error, partition_cause(row.partition, rd_kafka_err2str(row.error)));
    } else {
      job.offsets.at(static_cast<std::size_t>(row.partition)) = row.offset;
    }
  }

  void take(fetched_partition& row, read_job& job) {
    if (row.error != RD_KAFKA_RESP_ERR_NO_ERROR) {
      job.fail(row.error, partition_cause(row.partition, rd_kafka_err2str(row.error)));
      return;
    }
    if (row.batches.empty() || job.topic->failure) return;
    const auto range = std::ranges::find(job.ranges, row.partition, &offset_range::partition);
    if (range == job.ranges.end()) return;
    const record_sink sink = [&](std::span<const record_view> records, std::int64_t next) {
      for (const record_view& record : records) {
        if (record.offset < range->end && !job.topic->failure) job.visit(row.partition, record);
      }
      range->begin =
          job.wants_one_batch && !records.empty() ? range->end : std::min(next, range->end);
      return range->size() > 0 && !job.topic->failure;
    };
    try {
      batches_.read(row.batches, range->begin, std::move(row.aborted), sink);
    } catch (const fetch_failure& failure) {
      job.fail(RD_KAFKA_RESP_ERR__BAD_MSG, partition_cause(row.partition, failure.what()));
    }
  }

  client_config config_;
  link_settings settings_;
  std::map<std::int32_t, broker_address> brokers_;
  bool reads_committed_;
  std::map<broker_address, broker_line> lines_;
  batch_reader batches_;
};

}  // namespace

std::unique_ptr<cluster_source> direct_cluster(client_config config,
                                               std::map<std::int32_t, broker_address> brokers,
                                               bool reads_committed) {
  return std::make_unique<direct_cluster_source>(std::move(config), std::move(brokers),
                                                 reads_committed);
}

}  // namespace keyway
